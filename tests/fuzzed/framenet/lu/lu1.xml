<lexUnit frame="Singing" name="sing.v"><sentence><text>Anna sang</text>
<annotationSet><layer rank="1" name="BNC"><label start="0" end="3" name="NP0"/><label start="5" end="8" name="VVD"/></layer></annotationSet>
<annotationSet><layer rank="1" name="Target"><label start="5" end="8" name="Target"/></layer>
<layer rank="1" name="FE"><label start="0" end="3" name="Singer"/></layer></annotationSet></sentence></lexUnit>
