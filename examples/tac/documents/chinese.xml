<DOC id="CMN_NW_005">
<TEXT>
王明去年访问了挪威。
</TEXT>
</DOC>
