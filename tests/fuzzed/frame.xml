<?xml version="1.0" encoding="utf-8"?>
<frameset><predicate lemma="sing"><roleset id="sing.01" name="make music">
<aliases><alias pos="v">sing</alias></aliases>
<roles><role n="0" f="pag" descr="singer"><rolelinks><rolelink>Agent</rolelink></rolelinks></role></roles>
<lexlinks><lexlink resource="VerbNet" class="perform-26"/></lexlinks>
<example name="a"><text>Old Anna *trace* sang out .</text><propbank>
<rel relloc="3 4">sang out</rel><arg type="ARG0" start="0" end="1">Old Anna</arg>
</propbank></example></roleset></predicate></frameset>
