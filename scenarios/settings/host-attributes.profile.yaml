# A Dell BMC with some of the attributes through which it controls its host.
name: host-attributes
extends: dell
manager:
  attributes:
    ServerBoot.1.FirstBootDevice: {type: String, default: Normal, immediate: true}
    ServerPwr.1.PSRapidOn: {type: String, default: Enabled, immediate: true}
    RFS.1.Image: {type: String, default: "", immediate: true}
    VirtualMedia.1.Attached: {type: String, default: Detached, immediate: true}
