from ecrf.formats.readers.json import item_record as item_record
