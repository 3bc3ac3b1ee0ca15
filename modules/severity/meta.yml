name: oncometric_severity
description: Score groups between a negative and a positive control.
keywords: [gene expression, metric learning, severity]
authors: [The oncometric authors]
tools:
  - oncometric:
      description: Cancer diagnosis from gene expression, by learned distances between patients.
      doi: 10.1145/2789212 # The paper that describes its method
      licence: [MIT]
input:
  - - meta:
        type: map
        description: Has `id`. Its optional `options` map holds options of `oncometric severity`.
    - expression:
        type: file
        description: One matrix, or an earlier step's .h5ad.
    - samples:
        type: file
        description: Sample sheets or a CLS file, or [].
    - model:
        type: file
        description: A saved severity model to score against, or [] to use the cohort's controls.
output:
  groups:
    - - meta: {type: map, description: As given.}
      - severity_groups.tsv:
          type: file
          description: The score of each group.
  samples:
    - - meta: {type: map, description: As given.}
      - severity_samples.tsv:
          type: file
          description: The score of each sample.
  tests:
    - - meta: {type: map, description: As given.}
      - severity_tests.tsv:
          type: file
          description: Tests between the groups.
  h5ad:
    - - meta: {type: map, description: As given.}
      - severity.h5ad:
          type: file
          description: All of these, for ONCOMETRIC_REPORT.
  model:
    - - meta: {type: map, description: As given.}
      - severity_model.h5ad:
          type: file
          description: The model, unless one was given.
  versions:
    - versions.yml:
        type: file
        description: The version of oncometric.
