# Makes the claim web, and waits until the server of the BMC node runs for it.
- {include: claim.yaml, with: {claim: web}}
- eventually: {object: Server/node-system-0, match: {status: {state: Reserved, powerState: On}}}
# A status may still show the power of the discovery.
- eventually: {bmc: node, match: {power: On}}
