<DOC id="ENG_NW_001" type="story">
<HEADLINE>Paint & varnish</HEADLINE>
<TEXT>
<P>
Mara Lind founded the Nordic Paint Company (NPC) in 1998. She was born in Bergen.
</P>
<P>
Lind graduated from Uppsala University. Lind married Jon Holt. NPC is based in Oslo.
</P>
</TEXT>
</DOC>
<DOC>
<DOCID> ENG_WB_002 </DOCID>
<DOCTYPE SOURCE="blog"> BLOG TEXT </DOCTYPE>
<BODY><TEXT><POST>
<QUOTE PREVIOUSPOST="paint">
Mara Lind studied at Leiden University. Wang Ming lives in Perth, beside the River Tay in Scotland.
</POST></TEXT></BODY>
</DOC>
<doc id="ENG_DF_003">
<post author="brush_fan" datetime="2012-04-03T06:25:00" id="p1">
<quote orig_author="critic">Jon Holt lives in Madrid.</quote>
I visited <a href="http://example.org">Oslo</a> with Wang Ming.
</post>
</doc>
