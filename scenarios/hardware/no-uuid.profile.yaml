# https://github.com/ironcore-dev/metal-operator/issues/612 : a system has no UUID
name: no-uuid
resources:
  /Systems/<system>: {UUID: null}
