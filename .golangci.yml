version: "2"
linters:
  enable: [errorlint, gocritic, lll, misspell, nilerr, revive, unconvert, unparam]
  settings:
    lll: { line-length: 120, tab-width: 4 }
  exclusions:
    presets: [std-error-handling]
    rules:
      - { linters: [lll], path: _test\.go } # a table of cases reads best with one to a line
formatters:
  enable: [gofmt]
