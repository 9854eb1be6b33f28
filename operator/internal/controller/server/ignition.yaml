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
    - name: discovery-probe.service
      enabled: true
      contents: |
        [Unit]
        Description=Report this host to the metal operator
        Wants=network-online.target
        After=network-online.target

        [Service]
        Restart=always
        RestartSec=10
        ExecStart=/usr/bin/docker run --rm --privileged --network=host {{.Image}} {{.Flags}}

        [Install]
        WantedBy=multi-user.target
