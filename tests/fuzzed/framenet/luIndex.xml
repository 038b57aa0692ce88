<luIndex><lu hasAnnotation="true" name="sing.v" ID="1"/></luIndex>
