# Sends the signal ${with.signal} to the run that start-gate.yaml began, which must end with ${with.status}.
- run: {as: background, command: [sh, -c, 'kill -${with.signal} "$(cat "$TMPDIR/pid")"']}
- eventually: {log: {from: background, contains: "exit status ${with.status}."}, since: gate start, within: 2m}
