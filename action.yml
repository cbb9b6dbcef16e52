name: mps-cpu numerical gate
description: Checks a model against its expected results, and judges whether f16 is enough for it.
inputs:
  wheel:
    description: The path or URL of an mps-cpu wheel for the runner's architecture.
    required: true
  model:
    description: Any model that mps-run takes.
    required: true
  cases:
    description: A folder of cases, each with inputs.npz and expected.npz.
    required: true
  audit:
    description: Whether to run mps-debug audit too.
    default: "true"
  min-psnr:
    description: Passes a result by this many decibels, in place of the tolerances.
    default: ""
  max-error:
    description: The audit's limit, in place of its default.
    default: ""
  reports:
    description: The folder for numerics.xml, audit.xml and audit.html.
    default: mps-reports
runs:
  using: composite
  steps:
    # The inputs reach the scripts as variables, so that no name is read as code.
    - name: Install mps-cpu
      shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
      run: |
        python3 -m venv "$RUNNER_TEMP/mps-cpu"
        "$RUNNER_TEMP/mps-cpu/bin/pip" install --quiet -- "$WHEEL"
    - name: Check the numbers
      shell: bash
      env:
        MODEL: ${{ inputs.model }}
        CASES: ${{ inputs.cases }}
        AUDIT: ${{ inputs.audit }}
        MIN_PSNR: ${{ inputs.min-psnr }}
        MAX_ERROR: ${{ inputs.max-error }}
        REPORTS: ${{ inputs.reports }}
      run: |
        PATH=$RUNNER_TEMP/mps-cpu/bin:$PATH
        mkdir -p -- "$REPORTS"
        status=0
        mps-run "$MODEL" --deterministic --cases "$CASES" --junit "$REPORTS/numerics.xml" \
          ${MIN_PSNR:+--min-psnr "$MIN_PSNR"} || status=$?
        if [[ $AUDIT != false ]]; then
          mps-debug audit "$MODEL" --deterministic --cases "$CASES" --junit "$REPORTS/audit.xml" \
            --html "$REPORTS/audit.html" ${MAX_ERROR:+--max-error "$MAX_ERROR"} || status=$?
        fi
        exit "$status"
