# Runs `kubectl metal gate ${with.args}` as the actor admin. It must exit with ${with.status}, and print ${with.says}.
- name: gate run
  run: {as: admin, command: [sh, -c, 'kubectl-metal gate ${with.args}; test $? = ${with.status}'], within: 4m}
- eventually: {log: {from: admin, contains: "${with.says}"}, since: gate run}
