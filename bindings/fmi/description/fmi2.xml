<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="2.0" modelName="{{ model.name }}" guid="{{ model.identity.token }}"
  generationTool="cuesim {{ env!("CARGO_PKG_VERSION") }}" variableNamingConvention="flat">
  <CoSimulation modelIdentifier="{{ model.identity.identifier }}"
    canHandleVariableCommunicationStepSize="true" canNotUseMemoryManagementFunctions="true"
    canGetAndSetFMUstate="true" canSerializeFMUstate="true"/>
{% include "common.xml" %}
  <ModelVariables>
  {%- for it in model.variables %}
    <ScalarVariable name="{{ it.name }}" valueReference="{{ loop.index0 }}" causality="{{ it.causality }}" variability="{{ it.variability }}"
      description="{{ it.description }}">
      <{{ it.kind }}
      {%- if let Some(unit) = it.unit %} unit="{{ unit }}"{% endif %}
      {%- if let Some(start) = it.start %} start="{{ start }}"{% endif %}/>
    </ScalarVariable>
  {%- endfor %}
  </ModelVariables>
  <ModelStructure>
  {#- Neither list may be empty. Past initialization, an input acts only through the next step. #}
  {%- if !model.outputs.is_empty() %}
    <Outputs>
    {%- for reference in model.outputs %}
      <Unknown index="{{ reference + 1 }}" dependencies=""/>
    {%- endfor %}
    </Outputs>
    <InitialUnknowns>
    {%- for reference in model.outputs %}
      <Unknown index="{{ reference + 1 }}"/>
    {%- endfor %}
    </InitialUnknowns>
  {%- endif %}
  </ModelStructure>
</fmiModelDescription>
