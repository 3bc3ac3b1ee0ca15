name: oncometric_adapt
description: Fit a model to another site, from that site's own samples.
keywords: [gene expression, metric learning, adapt]
authors: [The oncometric authors]
tools:
  - oncometric:
      description: Cancer diagnosis from gene expression, by learned distances between patients.
      doi: 10.1145/2789212 # The paper that describes its method
      licence: [MIT]
input:
  - - meta:
        type: map
        description: Has `id`. Its optional `options` map holds options of `oncometric adapt`.
    - model:
        type: file
        description: A model, or a severity model.
    - expression:
        type: file
        description: >-
          The site's samples: one matrix, or the .h5ad of ONCOMETRIC_IMPORT.
    - samples:
        type: file
        description: Sample sheets that label some or all of them, or [].
output:
  model:
    - - meta: {type: map, description: As given.}
      - adapted_model.h5ad:
          type: file
          description: The model for that site.
  versions:
    - versions.yml:
        type: file
        description: The version of oncometric.
