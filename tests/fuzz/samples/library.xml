<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE dblp SYSTEM "dblp.dtd">
<dblp>
<inproceedings key="a"><author>Ann F&ouml;x 0001</author><title>Moths<sub>2</sub>.</title><year>1999</year>
<pages>1-9</pages><crossref>p</crossref><ee>https://doi.org/10.1000/a</ee></inproceedings>
<proceedings key="p"><editor>D. Reed</editor><title>Proc. of Moths</title></proceedings>
</dblp>
