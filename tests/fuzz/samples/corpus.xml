<?xml version="1.0"?>
<dataset xml:space="default">
<sequence><author>A. Oake &amp; B. Finch</author>. <title>Moths<char code="12"/></title> <date>1999</date></sequence>
<sequence xml:space="preserve"><span label="title">Wings</span><look length="5" json='{"page_size": [600, 800], "runs": [{"start": 0, "end": 5, "size": 9.5, "bold": true}]}'/></sequence>
</dataset>
