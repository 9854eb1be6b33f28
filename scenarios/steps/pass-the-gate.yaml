# Opens the gate of the unmanaged host node, and waits until the operator has closed it.
- annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
- eventually:
    object: UnmanagedServer/node
    match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: null}}}
