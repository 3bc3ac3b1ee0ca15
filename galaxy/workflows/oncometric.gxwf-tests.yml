- doc: Train on a matrix, and call a collection of per-sample files. Labels and identifiers come through unchanged.
  job:
    Cohort:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: counts, path: ../test-data/counts.tsv, filetype: tabular}
    Sample sheet: {class: File, path: ../test-data/samples.tsv, filetype: tabular}
    New samples:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: "007", path: ../test-data/new1.counts, filetype: tabular}
        - {class: File, identifier: "O'Neil & Müller $HOME (2)", path: ../test-data/new3@lab.counts, filetype: tabular}
  outputs:
    Predictions:
      asserts:
        - {that: has_n_lines, n: 3}
        - {that: has_line_matching, expression: '007\thealthy\t.*'}
        - {that: has_line_matching, expression: 'O''Neil & Müller \$HOME \(2\)\tCrohn''s >5%\t.*'}
    Metrics:
      asserts:
        - {that: has_n_lines, n: 4}
        - {that: has_line_matching, expression: 'kitml-pooled\t(1|0\.9\d*)\t.*'}
    Report:
      asserts:
        - {that: has_text, text: "Neil &amp; Müller $HOME (2)"}
        - {that: has_text, text: Pooled KITML}

- doc: With every optional input, call and validate another site's samples from an R object.
  job:
    Cohort:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: counts, path: ../test-data/counts.tsv, filetype: tabular}
    Sample sheet: {class: File, path: ../test-data/samples.tsv, filetype: tabular}
    New samples:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: local, path: ../test-data/local.rds, filetype: rds}
    Normal class: healthy
    Hierarchy: {class: File, path: ../test-data/hierarchy.tsv, filetype: tabular}
    Labels of the new samples: {class: File, path: ../test-data/local_samples.tsv, filetype: tabular}
    Site: other
  outputs:
    Predictions:
      asserts:
        - {that: has_n_lines, n: 25}
        - {that: has_line_matching, expression: 'L\d+\tCrohn''s >5%\tcalled\t.*'}
        - {that: has_text, text: called_group}
        - {that: has_text, text: untested_normal}
    Validation:
      element_tests:
        validation:
          asserts:
            - {that: has_line_matching, expression: '24\t(1|0\.[7-9]\d*)\t.*'}
