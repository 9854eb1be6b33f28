# Takes one batch of unmanaged hosts through the hand-shake. ${each.batch} has its name, its hosts that
# answer, their number as size, and as done the number of hosts that have the settings afterwards.
- annotate: {objects: UnmanagedServer, selector: "batch=${each.batch.name}", set: {metal.ironcore.dev/maintenance-ready: "true"}}
- eventually: {objects: BIOSSettings, condition: {type: Ready, reason: RebootRequired}, count: "${each.batch.size}"}
- host: {bmc: "${each.batch.hosts}", do: reboot}
- eventually: {objects: BIOSSettings, match: {status: {state: Applied}}, count: "${each.batch.done}"}
- holds: {request: {op: WriteBIOS}, count: "${each.batch.done}"}
