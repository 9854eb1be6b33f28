name: light-refuses-its-tag
rules:
  - {name: quoted-tag, request: {method: PATCH}, when: {headers: {If-Match: '*"*'}, body: {IndicatorLED: "*"}}, status: 412}
