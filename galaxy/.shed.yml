# There is no `owner`: planemo takes the account of whoever uploads from their ~/.planemo.yml.
name: oncometric
description: Cancer diagnosis from gene expression, by learned distances between patients
long_description: |
  oncometric learns a distance between patients from a labelled expression cohort. It calls new samples, shows the most
  similar patients, adapts a model to another lab, scores severity between two control groups, and measures its accuracy by
  nested cross-validation.
type: unrestricted
categories:
  - Machine Learning
  - Transcriptomics
exclude:
  - workflows
auto_tool_repositories:
  name_template: "{{ tool_id }}"
  description_template: "Wrapper for {{ tool_name }}"
suite:
  name: suite_oncometric
  description: Cancer diagnosis from gene expression, by learned distances between patients
