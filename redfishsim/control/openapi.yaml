openapi: 3.0.3
info:
  title: redfishsim control API
  version: "1"
  description: >-
    Scripts a running fleet. Request bodies are JSON or YAML of at most 4 MiB, with the keys of a
    fleet file; an unknown key is an error. The token is required if the server has one.
servers: [{url: "http://127.0.0.1:7999"}]
security: [{}, {token: []}]

paths:
  /v1/bmcs:
    get:
      operationId: listBMCs
      summary: List the BMCs
      responses:
        "200": {$ref: "#/components/responses/BMCs"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: addBMCs
      summary: Start the BMCs of one fleet entry, all or none
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Entry"}}}
      responses:
        "201": {$ref: "#/components/responses/BMCs"}
        default: {$ref: "#/components/responses/Error"}
  /v1/bmcs/{name}:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      operationId: getBMC
      summary: Describe a BMC
      responses:
        "200":
          description: The BMC
          content: {application/json: {schema: {$ref: "#/components/schemas/BMC"}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: removeBMC
      summary: Stop a BMC and reset its connections
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Error"}
  /v1/bmcs/{name}/state:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      operationId: getState
      summary: Read a BMC's state
      responses:
        "200": {$ref: "#/components/responses/State"}
        default: {$ref: "#/components/responses/Error"}
  /v1/bmcs/{name}/systems/{index}:
    parameters:
      - {$ref: "#/components/parameters/name"}
      - {name: index, in: path, required: true, schema: {type: integer, minimum: 0}}
    patch:
      operationId: changeHost
      summary: Change a host's BIOS or power, without a journal entry
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/HostChange"}}}
      responses:
        "200": {$ref: "#/components/responses/State"}
        default: {$ref: "#/components/responses/Error"}
  /v1/bmcs/{name}/restart:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      operationId: restartBMC
      summary: Restart the BMC itself, as over SSH
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Error"}
  /v1/bmcs/{name}/hardware:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      operationId: changeHardware
      summary: Restart, unplug, replace or move a BMC, swap a board, or change a password
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/HardwareChange"}}}
      responses:
        "200":
          description: The BMC afterwards
          content: {application/json: {schema: {$ref: "#/components/schemas/BMC"}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/faults:
    get:
      operationId: listFaults
      summary: List the faults, cleared ones included, and how often each has fired
      responses:
        "200":
          description: The faults, oldest first
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Fault"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: addFault
      summary: Put a fault in place, or a list of them; a refused list places none
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - {$ref: "#/components/schemas/Rule"}
                - {type: array, minItems: 1, items: {$ref: "#/components/schemas/Rule"}}
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Error"}
  /v1/faults/{name}:
    parameters: [{$ref: "#/components/parameters/name"}]
    delete:
      operationId: clearFault
      summary: Clear a fault; what it holds goes on
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Error"}
  /v1/journal:
    get:
      operationId: queryJournal
      summary: Query the journal
      description: An entry must match every parameter, and matches one that is repeated if it matches any of its values.
      parameters: &query
        - {name: from, in: query, schema: {$ref: "#/components/schemas/Strings"}}
        - {name: bmc, in: query, schema: {$ref: "#/components/schemas/Strings"}}
        - {name: op, in: query, schema: {type: array, items: {$ref: "#/components/schemas/Op"}}}
        - {name: method, in: query, schema: {$ref: "#/components/schemas/Strings"}}
        - {name: path, in: query, schema: {$ref: "#/components/schemas/Strings"}, description: "* is any run of characters"}
        - {name: status, in: query, schema: {type: array, items: {type: integer}}}
        - {name: applied, in: query, schema: {type: boolean}}
        - {name: after, in: query, schema: {type: integer, format: int64}, description: A sequence number}
      responses:
        "200":
          description: The entries in order, and how many the journal has ever dropped
          content: {application/json: {schema: {$ref: "#/components/schemas/JournalPage"}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/journal/follow:
    get:
      operationId: followJournal
      summary: Follow the journal
      description: An entry comes when it is done, and also before that if a fault is holding it.
      parameters: *query
      responses:
        "200":
          description: One page a line, with one entry or with the number that this reader missed
          content: {application/x-ndjson: {schema: {$ref: "#/components/schemas/JournalPage"}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/reset:
    post:
      operationId: reset
      summary: Clear the faults and the journal, and put every BMC back as it started
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Error"}
  /v1/certificate:
    get:
      operationId: getCertificate
      summary: The certificate to trust in order to verify the BMCs
      responses:
        "200": {description: PEM, content: {application/x-pem-file: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      operationId: getMetrics
      summary: Prometheus metrics
      responses:
        "200": {description: The text format, content: {text/plain: {schema: {type: string}}}}
  /openapi.yaml:
    get:
      operationId: getOpenAPI
      summary: This description
      responses:
        "200": {description: OpenAPI 3, content: {application/yaml: {schema: {type: string}}}}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    name: {name: name, in: path, required: true, schema: {type: string}}
  responses:
    BMCs:
      description: The BMCs
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/BMC"}}}}
    State:
      description: The BMC's state
      content: {application/json: {schema: {$ref: "#/components/schemas/State"}}}
    Error:
      description: 400 invalid, 401 wrong token, 403 not on loopback, 404 unknown name, 409 name taken
      content:
        application/json:
          schema: {type: object, required: [error], properties: {error: {type: string}}}
  schemas:
    Strings: {type: array, items: {type: string}}
    StringMap: {type: object, additionalProperties: {type: string}}
    Duration: {type: string, example: 250ms}
    Power: {type: string, enum: ["On", "Off", PoweringOn, PoweringOff]}
    Stage: {type: string, enum: [stopped, post, disk, network, media, setup]}
    Milestone: {type: string, enum: [start, boot, managerReset, update]}
    Op:
      type: string
      enum: [Connect, Read, Login, Logout, Power, SetBoot, Media, WriteBIOS, WriteManager, WriteAccount, ResetManager, Subscribe, Update, Write]
    BMC:
      type: object
      properties:
        name: {type: string}
        url: {type: string}
        profile: {type: string}
        mockup: {type: string}
        quirks: {$ref: "#/components/schemas/Strings"}
        mac: {type: string}
        username: {type: string}
        power: {type: array, items: {$ref: "#/components/schemas/Power"}, description: One for each system}
    Entry:
      type: object
      required: [name]
      properties:
        name: {type: string}
        count: {type: integer, minimum: 1, description: "Makes name-0, name-1 and so on"}
        profile: {type: string, description: "A built-in profile, or a file that a running BMC uses"}
        mockup: {type: string, description: A capture that a running BMC uses}
        systems: {type: integer, minimum: 1, maximum: 32}
        power: {type: string, enum: ["On", "Off"]}
        biosVersion: {type: string}
        firmwareVersion: {type: string}
        bios: {$ref: "#/components/schemas/StringMap"}
        quirks: {$ref: "#/components/schemas/Strings"}
        username: {type: string}
        password: {type: string, format: password}
        add: {$ref: "#/components/schemas/Strings"}
        listen: {type: string, description: The first address; by default a free port}
        network: {type: string, description: Ignored}
        owner: {type: string, description: Ignored}
        enroll: {type: string, description: Ignored}
        labels: {type: object, additionalProperties: {type: string}, description: Ignored}
        unreached: {type: boolean, description: Ignored}
    HostChange:
      type: object
      properties:
        do: {type: string, enum: [powerOn, powerOff, reboot]}
        bios: {$ref: "#/components/schemas/StringMap"}
    HardwareChange:
      type: object
      description: Give one of do, password and network.
      properties:
        do: {type: string, enum: [restart, unplug, plug, replaceBoard, replace, holdUpdates, releaseUpdates, failUpdate]}
        system: {type: integer, description: The host whose board is replaced}
        password: {type: string}
        user: {type: string, description: Whose password it is; by default the first administrator's}
        network: {type: string, description: The name that the journal gives its network from now on}
    State:
      type: object
      properties:
        firmwareVersion: {type: string}
        restarting: {type: boolean}
        unplugged: {type: boolean}
        systems: {type: array, items: {$ref: "#/components/schemas/SystemState"}}
        accounts: {type: object, additionalProperties: {$ref: "#/components/schemas/AccountState"}}
        sessions: {type: array, items: {$ref: "#/components/schemas/SessionState"}}
        updates: {type: array, items: {$ref: "#/components/schemas/UpdateState"}}
    UpdateState:
      type: object
      properties:
        number: {type: integer}
        component: {type: string, enum: [BIOS, BMC]}
        system: {type: integer, description: "The host whose BIOS it is, or -1"}
        version: {type: string}
        phase: {type: string, enum: [verified, writing, staged, installed, failed]}
        failure: {type: string, enum: [badImage, loginRefused, interrupted, stalled, displaced, withdrawn]}
        start: {type: string, format: date-time}
        end: {type: string, format: date-time}
    SystemState:
      type: object
      properties:
        uri: {type: string}
        uuid: {type: string}
        power: {$ref: "#/components/schemas/Power"}
        stage: {$ref: "#/components/schemas/Stage"}
        biosVersion: {type: string}
        bios: {type: object, additionalProperties: true}
        pendingBios: {type: object, additionalProperties: true}
    AccountState:
      type: object
      properties:
        role: {type: string}
        enabled: {type: boolean}
        locked: {type: boolean}
    SessionState:
      type: object
      properties:
        id: {type: string}
        sender: {type: string}
        opened: {type: string, format: date-time}
        tokenDelivered: {type: boolean}
    Fault:
      type: object
      properties:
        name: {type: string}
        fired: {type: integer}
        active: {type: boolean}
        rule: {$ref: "#/components/schemas/Rule"}
    Rule:
      type: object
      description: Give exactly one of status, delay, drop, hold, holdReply, loseReply and merge. headers and truncate go with status or merge, then goes with any, and each may stand alone.
      required: [name]
      properties:
        name: {type: string}
        request: {$ref: "#/components/schemas/Selector"}
        when: {$ref: "#/components/schemas/Condition"}
        status: {type: integer, minimum: 200, maximum: 599}
        body: {type: string}
        applied: {type: boolean}
        truncate: {type: boolean}
        then: {$ref: "#/components/schemas/Change"}
        delay: {$ref: "#/components/schemas/Duration"}
        drop: {type: boolean}
        hold: {type: boolean}
        holdReply: {type: boolean}
        loseReply: {type: boolean}
        merge: {type: object, additionalProperties: true}
        headers: {$ref: "#/components/schemas/StringMap"}
        for: {$ref: "#/components/schemas/Duration"}
        skip: {type: integer, minimum: 0}
        times: {type: integer, minimum: 1}
        probability: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 1}
    Change:
      type: object
      properties:
        boot: {$ref: "#/components/schemas/BootChange"}
        discardBios: {type: boolean}
        reset: {type: string, description: A ResetType}
        endSessions: {type: boolean}
        restart: {type: boolean}
    BootChange:
      type: object
      properties:
        override: {type: string, enum: [Disabled, Once, Continuous]}
        target: {type: string}
        mode: {type: string, enum: [UEFI, Legacy]}
    Selector:
      type: object
      description: One value can stand for a list of one.
      properties:
        from: {$ref: "#/components/schemas/Strings"}
        bmc: {$ref: "#/components/schemas/Strings"}
        network: {type: array, items: {type: string}, description: Only in a fleet file}
        op: {type: array, items: {$ref: "#/components/schemas/Op"}}
        method: {$ref: "#/components/schemas/Strings"}
        path: {$ref: "#/components/schemas/Strings"}
    Condition:
      type: object
      properties:
        power: {$ref: "#/components/schemas/Power"}
        stage: {$ref: "#/components/schemas/Stage"}
        biosJob: {type: boolean}
        minSessions: {type: integer}
        after: {$ref: "#/components/schemas/Milestone"}
        within: {$ref: "#/components/schemas/Duration"}
        until: {$ref: "#/components/schemas/Milestone"}
        headers: {$ref: "#/components/schemas/StringMap"}
        body: {type: object, additionalProperties: true}
    JournalPage:
      type: object
      properties:
        entries: {type: array, items: {$ref: "#/components/schemas/JournalEntry"}}
        dropped: {type: integer, format: int64}
    JournalEntry:
      type: object
      properties:
        seq: {type: integer, format: int64}
        time: {type: string, format: date-time}
        conn: {type: integer, format: int64}
        component: {type: string, enum: [BIOS, BMC]}
        version: {type: string}
        update: {type: integer, description: The number of the update that the request began}
        bmc: {type: string}
        network: {type: string, description: Absent unless the BMC has been given one}
        sender: {type: string}
        op: {$ref: "#/components/schemas/Op"}
        method: {type: string}
        path: {type: string}
        hostName: {type: string, description: Absent if the request named an IP address}
        account: {type: string, description: The user name of the account that an authenticated write's path led to}
        system: {type: integer, description: "-1 if the request concerns no system"}
        status: {type: integer, description: 0 if no reply has been sent}
        applied: {type: boolean}
        blocked: {type: boolean}
        reset: {type: boolean, description: "In a lab: the connection was reset at once"}
        took: {type: integer, description: "In a lab: nanoseconds from arrival until done"}
        done: {type: boolean}
        fault: {type: string}
        quirk: {type: string}
        body: {type: string, description: "JSON, without its secrets"}
