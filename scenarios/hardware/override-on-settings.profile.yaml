# https://github.com/DMTF/Redfish-Tacklebox/issues/144 : AMI refuses a boot override on the system
name: override-on-settings
extends: lenovo
rules:
  - name: moved
    request: {op: SetBoot, path: /redfish/v1/Systems/1}
    status: 400
    body: '{"error": {"@Message.ExtendedInfo": [{"MessageId": "Ami.1.0.OperationSupportedInFutureStateURI"}]}}'
