  <UnitDefinitions>
    <Unit name="s"><BaseUnit s="1"/></Unit>
  </UnitDefinitions>
  <LogCategories>
    <Category name="logStatusError" description="Why a call failed"/>
    <Category name="logStatusWarning" description="Tasks that are dropped, and stores that leave their range"/>
    <Category name="logEvents" description="Every start and end"/>
  </LogCategories>
  <DefaultExperiment startTime="{{ model.experiment.start|fmt("{:?}") }}"
    {%- if let Some(stop) = model.experiment.stop %} stopTime="{{ stop|fmt("{:?}") }}"{% endif %}
    {%- if let Some(step) = model.experiment.step %} stepSize="{{ step|fmt("{:?}") }}"{% endif %}/>
