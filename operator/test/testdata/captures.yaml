# What captures_test.go expects of the public captures, by the name of their folder. docs/hardware.md gives the reasons.
# One that is not listed has one host, with processors and drives, and behaves as the generic profile.

csm-CMM: {hosts: 0}
csm-DL325: {profile: hpe, lacks: [drives]}
csm-EX235a: {lacks: [drives]}
csm-EX235n: {hosts: 2, lacks: [drives]}
csm-EX420: {hosts: 2, lacks: [drives]}
csm-EX425: {hosts: 2, lacks: [drives]}
csm-EX4252: {hosts: 4, lacks: [drives]}
csm-Gigabyte: {stops: {BIOSSettings: answered 405}}
csm-Intel: {lacks: [drives]}
csm-OpenBMC-stock: {lacks: [processors, drives]}
csm-Slingshot_Switch_Blade: {hosts: 0}
csm-XL675d_A100: {profile: hpe}
csm-XL675d_A40: {profile: hpe, lacks: [drives]}
dmtf-public-bladed: {hosts: 4}
dmtf-public-bladed-partitions: {hosts: 3, lacks: [drives]}
dmtf-public-cables: {hosts: 0, stops: {BMC: 0 managers}}
dmtf-public-catfish: {lacks: [processors, drives]}
dmtf-public-composability: {hosts: 5}
dmtf-public-compose-action: {hosts: 8, stops: {Server: does not offer On}}
dmtf-public-constrained-composition: {hosts: 2, stops: {Server: no Reset action}}
dmtf-public-cooling-unit: {hosts: 0}
dmtf-public-cxl: {hosts: 0}
dmtf-public-cxl-multiswitch: {hosts: 0}
dmtf-public-expansion-box: {hosts: 0}
dmtf-public-iiot: {hosts: 0}
dmtf-public-nvmeof-jbof: {lacks: [processors, drives]}
dmtf-public-oem-examples: {hosts: 0, stops: {BMC: 0 managers}}
dmtf-public-pdu: {hosts: 0}
dmtf-public-pmem-configuration: {hosts: 0, stops: {BMC: 0 managers}}
dmtf-public-power-shelf: {hosts: 0}
dmtf-public-sasfabric: {hosts: 0}
dmtf-public-telemetry: {lacks: [drives]}
ilo-DL325_Gen10Plus_FC: {profile: hpe}
ilo-DL340e: {profile: hpe, lacks: [drives]}
ilo-DL360: {profile: hpe}
ilo-DL360_Gen12: {profile: hpe}
ilo-DL365_Gen10Plus: {profile: hpe}
ilo-DL380a: {profile: hpe}
ilo-DL380a_Gen12: {profile: hpe}
ilo-EX235a: {lacks: [drives]}
nv-dell: {profile: dell, updates: [BIOS, BMC]}
nv-dell_multi_dpu: {profile: dell, updates: [BIOS, BMC]}
nv-forbidden: {profile: dell, hosts: 0, stops: {BMC: answered 40}}
nv-hpe: {profile: hpe, updates: [BIOS, BMC]}
nv-lenovo: {profile: lenovo, updates: [BIOS, BMC]}
nv-nvidia_dpu: {lacks: [processors, drives], updates: [BMC]}
nv-nvidia_gbswitch: {hosts: 0}
nv-nvidia_gh200: {lacks: [drives]}
nv-nvidia_viking: {updates: [BIOS, BMC]}
nv-supermicro: {profile: supermicro, updates: [BIOS, BMC]}
