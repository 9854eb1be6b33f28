"""Provisions a host as Ironic would. Usage: URL CA_FILE."""

import sys

import sushy

url, ca_file = sys.argv[1:]
auth = sushy.auth.SessionAuth(username="admin", password="password")
root = sushy.Sushy(url + "/redfish/v1", auth=auth, verify=ca_file)
system = root.get_system()

print("cpus", system.processors.summary.count)
print("nics", len(system.ethernet_interfaces.summary))
print("volume", system.storage.max_volume_size_bytes)

if system.bios.attributes:
    system.bios.set_attributes({"ProcTurboMode": "Disabled"}, apply_time=sushy.ApplyTime.ON_RESET)

manager = system.managers[0]
if "VirtualMedia" in manager.json:
    drive = manager.virtual_media.get_members()[0]
    drive.insert_media("http://127.0.0.1/os.iso")
    drive.refresh()
    print("media", drive.image_name)

system.set_system_boot_options(
    sushy.BootSource.PXE, enabled=sushy.BootSourceOverrideEnabled.ONCE, mode=sushy.BootSourceOverrideMode.UEFI
)
system.reset_system(sushy.ResetType.ON)
system.refresh()
print("power", system.power_state.value)
auth.close()
