variant: fcos
version: 1.3.0
passwd:
  users:
    - name: metal
      password_hash: "{{.PasswordHash}}"
      ssh_authorized_keys: ["{{.SSHPublicKey}}"]
      groups: [wheel]
systemd:
  units:
    # Garden Linux needs a place for containerd's state, and discovery must leave the host's disks alone.
    - name: var-lib-containerd.mount
      enabled: true
      contents: |
        [Unit]
        Description=Keep containerd's state in memory
        Before=containerd.service

        [Mount]
        What=tmpfs
        Where=/var/lib/containerd
        Type=tmpfs
        Options=mode=0711

        [Install]
        RequiredBy=containerd.service
    # ctr pulls nothing by itself, and its arguments replace the image's entry point.
    - name: discovery-probe.service
      enabled: true
      contents: |
        [Unit]
        Description=Report this host to the metal operator
        Wants=network-online.target
        Requires=containerd.service
        After=network-online.target containerd.service

        [Service]
        Restart=always
        RestartSec=10
        TimeoutStartSec=15min
        ExecStartPre=/usr/bin/ctr images pull {{.Image}}
        ExecStartPre=-/usr/bin/ctr tasks delete --force discovery-probe
        ExecStartPre=-/usr/bin/ctr containers delete discovery-probe
        ExecStart=/usr/bin/ctr run --rm --privileged --net-host {{.Image}} discovery-probe ./launch.sh {{.Flags}}

        [Install]
        WantedBy=multi-user.target
