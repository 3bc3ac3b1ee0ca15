name: oncometric_compare
description: Compare two sets of calls, or test methods across cohorts.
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
        description: The evaluation.h5ad of two or more cohorts; or two predictions files, the earlier one first.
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
  changes:
    - - meta: {type: map, description: As given.}
      - changes.tsv:
          type: file
          description: The samples whose call differs.
  paired:
    - - meta: {type: map, description: As given.}
      - paired.tsv:
          type: file
          description: Whether the later calls are better, if the samples have labels.
  versions:
    - versions.yml:
        type: file
        description: The version of oncometric.
