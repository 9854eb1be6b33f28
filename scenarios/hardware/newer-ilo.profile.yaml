# https://github.com/HewlettPackard/ilo-ansible-collection/issues/38 : iLO shows no storage controllers while the host is off
# https://github.com/theforeman/smart-proxy/pull/940 : newer BMCs have LocationIndicatorActive and no IndicatorLED
name: newer-ilo
extends: hpe
resources:
  /Systems/<system>: {SimpleStorage: null, IndicatorLED: null}
  /Systems/<system>/SimpleStorage: null
rules:
  - name: no-controllers
    request: {method: GET, path: /redfish/v1/Systems/1/Storage}
    when: {power: Off}
    merge: {Members: [], Members@odata.count: 0}
