name: oncometric_classify
description: Call new samples, and find the most similar training patients.
keywords: [gene expression, metric learning, classify]
authors: [The oncometric authors]
tools:
  - oncometric:
      description: Cancer diagnosis from gene expression, by learned distances between patients.
      doi: 10.1145/2789212 # The paper that describes its method
      licence: [MIT]
input:
  - - meta:
        type: map
        description: >-
          Has `id`. Its optional `options` map holds options of `oncometric classify`. For remote files of one sample
          each, `folders` lists the name of the folder that holds each.
    - model:
        type: file
        description: A model from ONCOMETRIC_TRAIN.
    - expression:
        type: file
        description: One matrix, one file per sample, or an earlier step's .h5ad.
output:
  predictions:
    - - meta: {type: map, description: As given.}
      - predictions.tsv:
          type: file
          description: The call, status, probability and candidates of each sample.
  neighbours:
    - - meta: {type: map, description: As given.}
      - neighbours.tsv:
          type: file
          description: The most similar training patients.
  explanations:
    - - meta: {type: map, description: As given.}
      - explanations.tsv:
          type: file
          description: The genes behind each call.
  h5ad:
    - - meta: {type: map, description: As given.}
      - predictions.h5ad:
          type: file
          description: All of these, for ONCOMETRIC_REPORT.
  versions:
    - versions.yml:
        type: file
        description: The version of oncometric.
