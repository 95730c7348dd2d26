<?xml version="1.0" encoding="UTF-8"?>
<knowledge_base>
<entity wiki_title="Mara_Lind" type="PER" id="E0000001" name="Mara Lind">
<facts class="Infobox Person">
<fact name="birth_place"><link entity_id="E0000006">Bergen</link>, <link>Vestland</link></fact>
<fact name="alma_mater">Uppsala University</fact>
</facts>
<wiki_text><![CDATA[Mara Lind
Mara Lind is a chemist who makes paint.]]></wiki_text>
</entity>
<entity wiki_title="Nordic_Paint_Company" type="ORG" id="E0000002" name="Nordic Paint Company">
<wiki_text><![CDATA[Nordic Paint Company
The Nordic Paint Company makes paint and varnish.]]></wiki_text>
</entity>
<entity wiki_title="Oslo" type="GPE" id="E0000003" name="Oslo">
<wiki_text><![CDATA[Oslo
Oslo is the capital of Norway.]]></wiki_text>
</entity>
<entity wiki_title="Perth" type="GPE" id="E0000004" name="Perth">
<wiki_text><![CDATA[Perth
Perth is a city in Western Australia.]]></wiki_text>
</entity>
<entity wiki_title="Perth,_Scotland" type="GPE" id="E0000005" name="Perth, Scotland">
<wiki_text><![CDATA[Perth, Scotland
Perth is a city on the River Tay in Scotland.]]></wiki_text>
</entity>
<entity wiki_title="Bergen" type="GPE" id="E0000006" name="Bergen">
<wiki_text><![CDATA[Bergen
Bergen is a port in Norway.]]></wiki_text>
</entity>
</knowledge_base>
