name: oncometric_compare
description: Test methods against each other across cohorts.
keywords: [gene expression, metric learning, compare]
authors: [The oncometric authors]
tools:
  - oncometric:
      description: Cancer diagnosis from gene expression, by learned distances between patients.
      doi: 10.1145/2789212 # The paper that describes its method
      licence: [MIT]
input:
  - - meta:
        type: map
        description: Has `id`.
    - results:
        type: file
        description: The evaluation.h5ad of two or more cohorts.
output:
  comparison:
    - - meta: {type: map, description: As given.}
      - comparison.tsv:
          type: file
          description: The tests between methods.
  cohorts:
    - - meta: {type: map, description: As given.}
      - cohorts.tsv:
          type: file
          description: The scores on each cohort.
  versions:
    - versions.yml:
        type: file
        description: The version of oncometric.
