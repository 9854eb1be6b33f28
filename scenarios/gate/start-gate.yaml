# Has the actor background start `kubectl metal gate ${with.args}`, and goes on once that has printed ${with.says}.
- name: gate start
  run: {as: background, command: [sh, -c, 'echo "$1" >"$TMPDIR/job.new" && mv "$TMPDIR/job.new" "$TMPDIR/job"', sh, "${with.args}"]}
- eventually: {log: {from: background, contains: "${with.says}"}, since: gate start, within: 2m}
