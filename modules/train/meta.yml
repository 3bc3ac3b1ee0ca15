name: oncometric_train
description: Learn a metric from a labelled cohort.
keywords: [gene expression, metric learning, train]
authors: [The oncometric authors]
tools:
  - oncometric:
      description: Cancer diagnosis from gene expression, by learned distances between patients.
      doi: 10.1145/2789212 # The paper that describes its method
      licence: [MIT]
input:
  - - meta:
        type: map
        description: Has `id`. Its optional `options` map holds options of `oncometric train`.
    - expression:
        type: file
        description: One matrix, or an earlier step's .h5ad.
    - samples:
        type: file
        description: >-
          Sample sheets or a CLS file, or []. It may also hold the files of `--genes` and `--hierarchy`, if the meta's
          `tables` names the option that takes each file.
output:
  model:
    - - meta: {type: map, description: As given.}
      - model.h5ad:
          type: file
          description: The model. It holds the training samples' profiles.
  genes:
    - - meta: {type: map, description: As given.}
      - genes.tsv:
          type: file
          description: Genes, ranked by their part in the metric.
  versions:
    - versions.yml:
        type: file
        description: The version of oncometric.
