<kbpslotfill>
<query id="SF1">
  <name>Lind</name>
  <docid>ENG_NW_001</docid>
  <enttype>PER</enttype>
  <nodeid>E0000001</nodeid>
  <ignore>per:age per:religion</ignore>
</query>
<query id="SF2">
  <name>NPC</name>
  <docid>ENG_NW_001</docid>
  <enttype>ORG</enttype>
  <nodeid>E0000002</nodeid>
</query>
</kbpslotfill>
