<kbpentlink>
<query id="EL1"><name>Lind</name><docid>ENG_NW_001</docid></query>
<query id="EL2"><name>NPC</name><docid>ENG_NW_001</docid></query>
<query id="EL3"><name>Perth</name><docid>ENG_WB_002</docid></query>
<query id="EL4"><name>Jon Holt</name><docid>ENG_NW_001</docid></query>
</kbpentlink>
