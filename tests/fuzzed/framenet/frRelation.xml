<frameRelations><frameRelationType name="Inheritance">
<frameRelation subFrameName="Singing" superFrameName="Acting"><FERelation subFEName="Singer" superFEName="Agent"/></frameRelation>
</frameRelationType></frameRelations>
