# https://github.com/ironcore-dev/metal-operator/issues/752 : Dell marks an attribute read-only until another is enabled
# The display names are as in the capture supermicro of https://github.com/NVIDIA/libredfish.
name: dependent-attributes
extends: dell
bios:
  attributes:
    PxeDev2EnDis:
      type: Enumeration
      values: ["0", "1"]
      displayNames: {"0": Disabled, "1": Enabled}
      byDisplayName: true
      default: Disabled
    PxeDev2Protocol:
      type: Enumeration
      values: [IPv4, IPv6]
      default: IPv4
      dependencies:
        - when: [{attribute: PxeDev2EnDis, value: "0"}]
          set: {ReadOnly: true}
