# What captures_test.go expects of the public captures, by the name of their folder. docs/hardware.md gives the reasons.
# One that is not listed has one host, with processors and drives, and behaves as the generic profile.

nv-dell: {profile: dell}
nv-dell_multi_dpu: {profile: dell}
nv-forbidden: {profile: dell, hosts: 0, stops: {BMC: answered 40}}
nv-hpe: {profile: hpe}
nv-lenovo: {profile: lenovo}
nv-nvidia_gbswitch: {hosts: 0}
nv-supermicro: {profile: supermicro}

ilo-DL325_Gen10Plus_FC: {profile: hpe}
ilo-DL340e: {profile: hpe}
ilo-DL360: {profile: hpe}
ilo-DL360_Gen12: {profile: hpe}
ilo-DL365_Gen10Plus: {profile: hpe}
ilo-DL380a: {profile: hpe}
ilo-DL380a_Gen12: {profile: hpe}

csm-CMM: {hosts: 0}
csm-DL325: {profile: hpe}
csm-EX235n: {hosts: 2}
csm-EX420: {hosts: 2}
csm-EX425: {hosts: 2}
csm-EX4252: {hosts: 4}
csm-Slingshot_Switch_Blade: {hosts: 0}
csm-XL675d_A100: {profile: hpe}
csm-XL675d_A40: {profile: hpe}

dmtf-public-applications: {hosts: 2}
dmtf-public-bladed: {hosts: 4}
dmtf-public-bladed-partitions: {hosts: 3}
dmtf-public-cables: {hosts: 0, stops: {BMC: 0 managers}}
dmtf-public-composability: {hosts: 4}
dmtf-public-compose-action: {hosts: 4}
dmtf-public-constrained-composition: {hosts: 2}
dmtf-public-cooling-unit: {hosts: 0}
dmtf-public-cxl: {hosts: 0}
dmtf-public-cxl-multiswitch: {hosts: 0}
dmtf-public-expansion-box: {hosts: 0}
dmtf-public-iiot: {hosts: 0}
dmtf-public-oem-examples: {hosts: 0, stops: {BMC: 0 managers}}
dmtf-public-pdu: {hosts: 0}
dmtf-public-pmem-configuration: {hosts: 0, stops: {BMC: 0 managers}}
dmtf-public-power-shelf: {hosts: 0}
dmtf-public-sasfabric: {hosts: 0}
