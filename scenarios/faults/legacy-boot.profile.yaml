name: legacy-boot
extends: supermicro   # which ignores a boot override unless its mode is UEFI
boot: {mode: Legacy}
