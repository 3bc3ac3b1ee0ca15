- doc: Adapt without labels, and call a later sample of that site.
  job:
    Model: {class: File, path: ../test-data/model.h5ad, filetype: h5ad}
    Local samples:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: local, path: ../test-data/local.rds, filetype: rds}
    New samples:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: later, path: ../test-data/local_new.counts, filetype: tabular}
  outputs:
    Predictions:
      asserts:
        - {that: has_line_matching, expression: 'later\tCrohn''s >5%\tcalled\t.*'}
    Report:
      asserts:
        - {that: has_text, text: later}
