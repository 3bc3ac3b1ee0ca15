name: oncometric_merge
description: Join the parts of one evaluation that ran apart.
keywords: [gene expression, metric learning, merge]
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
        description: The evaluation.h5ad of every part.
output:
  metrics:
    - - meta: {type: map, description: As given.}
      - metrics.tsv:
          type: file
          description: A row of scores per method.
  classes:
    - - meta: {type: map, description: As given.}
      - classes.tsv:
          type: file
          description: Precision and recall per class.
  confusion:
    - - meta: {type: map, description: As given.}
      - confusion.tsv:
          type: file
          description: The confusion matrices.
  neighbour_counts:
    - - meta: {type: map, description: As given.}
      - neighbour_counts.tsv:
          type: file
          description: Accuracy against k.
  always_wrong:
    - - meta: {type: map, description: As given.}
      - always_wrong.tsv:
          type: file
          description: Samples that were never called right.
  held_out:
    - - meta: {type: map, description: As given.}
      - held_out.tsv:
          type: file
          description: Every held-out call.
  batches:
    - - meta: {type: map, description: As given.}
      - batches.tsv:
          type: file
          description: Leave-one-batch-out results, if the sheet has a batch column.
  h5ad:
    - - meta: {type: map, description: As given.}
      - evaluation.h5ad:
          type: file
          description: All of these, for ONCOMETRIC_COMPARE and ONCOMETRIC_REPORT.
  panels:
    - - meta: {type: map, description: As given.}
      - panels.tsv:
          type: file
          description: Accuracy against the size of the gene panel, with the option `panel`.
  unseen:
    - - meta: {type: map, description: As given.}
      - unseen.tsv:
          type: file
          description: How often each class is called when it is left out of training.
  studies:
    - - meta: {type: map, description: As given.}
      - studies.tsv:
          type: file
          description: Accuracy on each study when it is left out, with the option `study`.
  versions:
    - versions.yml:
        type: file
        description: The version of oncometric.
