name: oncometric_preprocess
description: Log-transform, filter and normalize a cohort.
keywords: [gene expression, metric learning, preprocess]
authors: [The oncometric authors]
tools:
  - oncometric:
      description: Cancer diagnosis from gene expression, by learned distances between patients.
      doi: 10.1145/2789212 # The paper that describes its method
      licence: [MIT]
input:
  - - meta:
        type: map
        description: Has `id`. Its optional `options` map holds options of `oncometric preprocess`.
    - expression:
        type: file
        description: One matrix, or an earlier step's .h5ad.
    - samples:
        type: file
        description: Sample sheets or a CLS file, or [].
output:
  prepared:
    - - meta: {type: map, description: As given.}
      - prepared.h5ad:
          type: file
          description: The processed values, with the imported ones and the options.
  versions:
    - versions.yml:
        type: file
        description: The version of oncometric.
