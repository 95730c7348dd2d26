<DOC id="SPA_NW_004">
<TEXT>
Mara Lind viajó a Noruega con Wang Ming.
</TEXT>
</DOC>
