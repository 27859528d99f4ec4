<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="3.0" modelName="{{ model.name }}" instantiationToken="{{ model.identity.token }}"
  generationTool="cuesim {{ env!("CARGO_PKG_VERSION") }}" variableNamingConvention="flat">
  <CoSimulation modelIdentifier="{{ model.identity.identifier }}"
    canHandleVariableCommunicationStepSize="true" hasEventMode="true" mightReturnEarlyFromDoStep="true"
    canGetAndSetFMUState="true" canSerializeFMUState="true"/>
{% include "common.xml" %}
  <ModelVariables>
  {%- for it in model.variables %}
    <{{ it.kind }} name="{{ it.name }}" valueReference="{{ loop.index0 }}" causality="{{ it.causality }}" variability="{{ it.variability }}"
      description="{{ it.description }}"
      {%- if let Some(unit) = it.unit %} unit="{{ unit }}"{% endif %}
      {%- if let Some(start) = it.start %}
        {%- if it.kind == "String" %}><Start value="{{ start }}"/></String>
        {%- else %} start="{{ start }}"/>
        {%- endif %}
      {%- else %}/>
      {%- endif %}
  {%- endfor %}
  </ModelVariables>
  <ModelStructure>
  {#- Past initialization, an input acts only through the next step or update of discrete states. #}
  {%- for reference in model.outputs %}
    <Output valueReference="{{ reference }}" dependencies=""/>
  {%- endfor %}
  {%- for reference in model.outputs %}
    <InitialUnknown valueReference="{{ reference }}"/>
  {%- endfor %}
  </ModelStructure>
</fmiModelDescription>
