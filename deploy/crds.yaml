# Made by `npm run generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: sentinels.fleetwright.io
  labels:
    app.kubernetes.io/name: fleetwright
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: fleetwright.io
  scope: Namespaced
  names:
    kind: Sentinel
    listKind: SentinelList
    plural: sentinels
    singular: sentinel
    shortNames:
      - snt
    categories:
      - fleetwright
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Type
          type: string
          jsonPath: .spec['resourceType','kubernetes.kind']
        - name: Resources
          type: integer
          jsonPath: .status.lastCycle.total
        - name: Due
          type: integer
          jsonPath: .status.lastCycle.due
        - name: Published
          type: integer
          jsonPath: .status.lastCycle.published
        - name: Errors
          type: integer
          jsonPath: .status.lastCycle.errors
        - name: Covered
          type: string
          jsonPath: .status.conditions[?(@.type=="Covered")].status
          priority: 1
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          description: Polls a HyperFleet API or watches Kubernetes objects, and publishes a CloudEvent for each that is due.
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: What to poll or watch, when a resource is due, and where its event goes.
              x-kubernetes-validations:
                - rule: has(self.api) != has(self.kubernetes)
                  message: set exactly one of api and kubernetes
                - rule: has(self.resourceType) == has(self.api)
                  message: is required with api, and not allowed without it
                  fieldPath: .resourceType
                - rule: has(self.broker) || (has(self.dryRun) && self.dryRun)
                  message: is required unless dryRun is true
                  fieldPath: .broker
              type: object
              properties:
                resourceType:
                  maxLength: 63
                  pattern: ^[A-Za-z0-9][-A-Za-z0-9_.]*$
                  description: The plural type to poll, such as clusters or nodepools. Required with api.
                  type: string
                pollInterval:
                  maxLength: 32
                  x-kubernetes-validations:
                    - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('100ms') && duration(self) <= duration('24h')
                      message: must be a duration from 100ms to 24h, written like 30s or 1h30m
                  default: 5s
                  description: The time from the start of one cycle to the start of the next. Cycles never overlap.
                  type: string
                resourceSelector:
                  maxItems: 32
                  description: "Only resources with all of these labels. Default: every resource."
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - label
                  type: array
                  items:
                    description: A label that a resource must have.
                    type: object
                    required:
                      - label
                      - value
                    properties:
                      label:
                        maxLength: 317
                        pattern: ^[A-Za-z0-9]([-A-Za-z0-9_./]*[A-Za-z0-9])?$
                        description: The key of the label.
                        type: string
                      value:
                        maxLength: 256
                        description: The value it must have.
                        type: string
                api:
                  description: The HyperFleet API to poll. Set either this or kubernetes.
                  x-kubernetes-validations:
                    - rule: "!has(self.tokenSecretRef) || !has(self.serviceAccountToken)"
                      message: set tokenSecretRef or serviceAccountToken, not both
                  type: object
                  required:
                    - endpoint
                  properties:
                    endpoint:
                      maxLength: 2048
                      description: The base URL, without /api/hyperfleet/v1.
                      x-kubernetes-validations:
                        - rule: self.matches('^https?://[^/?#@ ]+(/[^?# ]*)?$')
                          message: must be an http:// or https:// URL with no password, query or fragment
                      type: string
                    timeout:
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('100ms') && duration(self) <= duration('10m')
                          message: must be a duration from 100ms to 10m, written like 30s or 1h30m
                      description: "How long one request may take. Default: 10s."
                      type: string
                    pageSize:
                      minimum: 1
                      maximum: 100
                      description: "Resources in one request. The HyperFleet API refuses more than 100. Default: 100."
                      type: integer
                    concurrency:
                      minimum: 1
                      maximum: 32
                      description: "Pages fetched at a time. Default: 4."
                      type: integer
                    search:
                      maxLength: 2048
                      description: A filter in the API's search language. Resources must match both it and resourceSelector.
                      type: string
                    tokenSecretRef:
                      description: The Secret key that holds a bearer token. A new value is used at once.
                      type: object
                      required:
                        - name
                        - key
                      properties:
                        name:
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          description: The name of a Secret in the namespace of this Sentinel.
                          type: string
                        key:
                          minLength: 1
                          maxLength: 253
                          description: The key in that Secret.
                          type: string
                    serviceAccountToken:
                      description: Log in with a ServiceAccount token that lasts ten minutes and is renewed, in place of a Secret.
                      type: object
                      required:
                        - serviceAccountName
                        - audience
                      properties:
                        serviceAccountName:
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          description: The ServiceAccount of this Sentinel's namespace that the token names. For any name but fleet-reader, a Role must let the operator request its tokens.
                          type: string
                        audience:
                          minLength: 1
                          maxLength: 256
                          description: The audience that the API expects. It cannot be one that the hub's API server accepts.
                          type: string
                    caSecretRef:
                      description: The Secret key that holds the PEM certificate authorities to trust in place of the usual ones.
                      type: object
                      required:
                        - name
                        - key
                      properties:
                        name:
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          description: The name of a Secret in the namespace of this Sentinel.
                          type: string
                        key:
                          minLength: 1
                          maxLength: 253
                          description: The key in that Secret.
                          type: string
                kubernetes:
                  description: The Kubernetes objects to watch, in place of a HyperFleet API.
                  x-kubernetes-validations:
                    - rule: self.apiVersion != 'v1' || !(self.kind.lowerAscii() in ['secret', 'secrets'])
                      message: a Sentinel never watches Secrets, because its events would carry them off the hub
                      fieldPath: .kind
                    - rule: "!has(self.__namespace__) || !has(self.allNamespaces) || !self.allNamespaces"
                      message: set namespace or allNamespaces, not both
                  type: object
                  required:
                    - apiVersion
                    - kind
                    - serviceAccountName
                  properties:
                    apiVersion:
                      maxLength: 317
                      pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[a-z]([-a-z0-9]*[a-z0-9])?$
                      description: The API version of the kind, such as fleetwright.io/v1alpha1 or v1.
                      type: string
                    kind:
                      maxLength: 63
                      pattern: ^[A-Za-z][-A-Za-z0-9]*$
                      description: The kind to watch, such as ClusterLifecycle. It cannot be Secret.
                      type: string
                    serviceAccountName:
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      description: The ServiceAccount of this Sentinel's namespace that lists and watches the objects. For any name but fleet-reader, a Role must let the operator request its tokens.
                      type: string
                    namespace:
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      description: "For a namespaced kind, the namespace to watch. Default: the Sentinel's own."
                      type: string
                    allNamespaces:
                      description: For a namespaced kind, watch every namespace.
                      type: boolean
                trigger:
                  type: string
                  enum:
                    - Interval
                    - Change
                  description: "With Change, an event is published when a resource's decision turns true, or its data changes while it is. Default: Interval, which publishes in every cycle for as long as the decision is true."
                holdFor:
                  maxLength: 32
                  x-kubernetes-validations:
                    - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('168h')
                      message: must be a duration from 1s to 168h, written like 30s or 1h30m
                  description: "With trigger Change: how long a decision must stay true before its event, and stay false before that is forgotten."
                  type: string
                group:
                  description: "With trigger Change: publish one event for the resources that change at about the same time."
                  type: object
                  properties:
                    by:
                      minLength: 1
                      maxLength: 4096
                      description: "A CEL string over resource and condition(name). Equal keys share an event. Default: one group."
                      type: string
                    wait:
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('0s') && duration(self) <= duration('1h')
                          message: must be a duration from 0s to 1h, written like 30s or 1h30m
                      description: "How long a group collects changes after its first one. Default: 30s."
                      type: string
                    maxItems:
                      minimum: 1
                      maximum: 100
                      description: "How many resources an event lists; the rest are counted. Default: 20."
                      type: integer
                    messageData:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: "The event's data, written as spec.messageData is, over key, count, items (the spec.messageData of each listed resource) and more (how many are not listed). Default: those four."
                messageDecision:
                  description: "When a resource is due. By default: when it is new, its generation is ahead of its Reconciled condition, or that condition was last updated over 30m ago (10s while it is not True). With kubernetes: always."
                  type: object
                  required:
                    - result
                  properties:
                    params:
                      maxItems: 64
                      description: Values worked out in order, all of them, for each resource.
                      type: array
                      items:
                        description: A named value.
                        type: object
                        required:
                          - name
                          - expr
                        properties:
                          name:
                            maxLength: 63
                            pattern: ^[A-Za-z_][A-Za-z0-9_]*$
                            description: The name by which later expressions use this value.
                            type: string
                          expr:
                            minLength: 1
                            maxLength: 4096
                            description: A CEL expression over resource, now, condition(name) and earlier params.
                            type: string
                    result:
                      minLength: 1
                      maxLength: 4096
                      description: "A boolean CEL expression: true publishes an event for the resource."
                      type: string
                messageData:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  description: "The data of each event. A string is a CEL expression over resource, reason and condition(name); a map nests; a number or boolean is itself. Default: the fields that identify the resource."
                broker:
                  description: Where events go. Required unless dryRun is true.
                  x-kubernetes-validations:
                    - rule: "[has(self.rabbitmq), has(self.kafka), has(self.googlePubSub), has(self.http)].exists_one(set, set)"
                      message: set exactly one of rabbitmq, kafka, googlePubSub and http
                  type: object
                  properties:
                    topic:
                      minLength: 1
                      maxLength: 249
                      description: "The topic. Default: <namespace>-<resourceType>, or the kind in lower case."
                      type: string
                    timeout:
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('100ms') && duration(self) <= duration('10m')
                          message: must be a duration from 100ms to 10m, written like 30s or 1h30m
                      description: "How long the broker may take to accept a connection, or go without confirming an event. Default: 10s."
                      type: string
                    rabbitmq:
                      description: Publish persistent messages to a durable RabbitMQ exchange.
                      x-kubernetes-validations:
                        - rule: has(self.certSecretRef) == has(self.keySecretRef)
                          message: set certSecretRef and keySecretRef together
                      type: object
                      required:
                        - urlSecretRef
                      properties:
                        urlSecretRef:
                          description: The Secret key that holds the URL, such as amqps://user:password@host:5671/vhost.
                          type: object
                          required:
                            - name
                            - key
                          properties:
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The name of a Secret in the namespace of this Sentinel.
                              type: string
                            key:
                              minLength: 1
                              maxLength: 253
                              description: The key in that Secret.
                              type: string
                        exchange:
                          minLength: 1
                          maxLength: 255
                          description: "The exchange to declare. Default: the topic."
                          type: string
                        exchangeType:
                          type: string
                          enum:
                            - fanout
                            - topic
                            - direct
                            - headers
                          description: "The type of the exchange, which must equal the adapters' exchange_type. Default: the type that it has, or fanout if it does not exist yet."
                        routingKey:
                          maxLength: 255
                          description: "The routing key. Default: empty."
                          type: string
                        caSecretRef:
                          description: The Secret key that holds the PEM certificate authorities to trust in place of the usual ones.
                          type: object
                          required:
                            - name
                            - key
                          properties:
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The name of a Secret in the namespace of this Sentinel.
                              type: string
                            key:
                              minLength: 1
                              maxLength: 253
                              description: The key in that Secret.
                              type: string
                        certSecretRef:
                          description: The Secret key that holds a PEM client certificate.
                          type: object
                          required:
                            - name
                            - key
                          properties:
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The name of a Secret in the namespace of this Sentinel.
                              type: string
                            key:
                              minLength: 1
                              maxLength: 253
                              description: The key in that Secret.
                              type: string
                        keySecretRef:
                          description: The Secret key that holds the PEM key of the client certificate.
                          type: object
                          required:
                            - name
                            - key
                          properties:
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The name of a Secret in the namespace of this Sentinel.
                              type: string
                            key:
                              minLength: 1
                              maxLength: 253
                              description: The key in that Secret.
                              type: string
                    kafka:
                      description: Publish to a Kafka topic, keyed by resource id.
                      type: object
                      required:
                        - brokers
                      properties:
                        brokers:
                          minItems: 1
                          maxItems: 32
                          description: The bootstrap servers.
                          type: array
                          items:
                            maxLength: 260
                            pattern: ^[^\s/]+:[0-9]{1,5}$
                            description: host:port, with an IPv6 address in brackets.
                            type: string
                        tls:
                          description: Connect with TLS. Write {} to trust the usual authorities.
                          x-kubernetes-validations:
                            - rule: has(self.certSecretRef) == has(self.keySecretRef)
                              message: set certSecretRef and keySecretRef together
                          type: object
                          properties:
                            caSecretRef:
                              description: The Secret key that holds the PEM certificate authorities to trust in place of the usual ones.
                              type: object
                              required:
                                - name
                                - key
                              properties:
                                name:
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                  description: The name of a Secret in the namespace of this Sentinel.
                                  type: string
                                key:
                                  minLength: 1
                                  maxLength: 253
                                  description: The key in that Secret.
                                  type: string
                            certSecretRef:
                              description: The Secret key that holds a PEM client certificate.
                              type: object
                              required:
                                - name
                                - key
                              properties:
                                name:
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                  description: The name of a Secret in the namespace of this Sentinel.
                                  type: string
                                key:
                                  minLength: 1
                                  maxLength: 253
                                  description: The key in that Secret.
                                  type: string
                            keySecretRef:
                              description: The Secret key that holds the PEM key of the client certificate.
                              type: object
                              required:
                                - name
                                - key
                              properties:
                                name:
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                  description: The name of a Secret in the namespace of this Sentinel.
                                  type: string
                                key:
                                  minLength: 1
                                  maxLength: 253
                                  description: The key in that Secret.
                                  type: string
                        sasl:
                          description: Log in with SASL.
                          type: object
                          required:
                            - mechanism
                            - username
                            - passwordSecretRef
                          properties:
                            mechanism:
                              type: string
                              enum:
                                - plain
                                - scram-sha-256
                                - scram-sha-512
                              description: The SASL mechanism.
                            username:
                              minLength: 1
                              maxLength: 256
                              description: The user to log in as.
                              type: string
                            passwordSecretRef:
                              description: The Secret key that holds the password.
                              type: object
                              required:
                                - name
                                - key
                              properties:
                                name:
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                  description: The name of a Secret in the namespace of this Sentinel.
                                  type: string
                                key:
                                  minLength: 1
                                  maxLength: 253
                                  description: The key in that Secret.
                                  type: string
                    googlePubSub:
                      description: Publish to a Google Pub/Sub topic.
                      type: object
                      required:
                        - projectId
                      properties:
                        projectId:
                          maxLength: 128
                          pattern: ^[a-z0-9][-a-z0-9.:]*$
                          description: The Google Cloud project of the topic.
                          type: string
                        createTopicIfMissing:
                          description: Create the topic when it does not exist.
                          type: boolean
                        credentialsSecretRef:
                          description: The Secret key that holds a service account's JSON key. Without it the operator's own identity is used, if its --cloud-identity-namespaces lists this namespace.
                          type: object
                          required:
                            - name
                            - key
                          properties:
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The name of a Secret in the namespace of this Sentinel.
                              type: string
                            key:
                              minLength: 1
                              maxLength: 253
                              description: The key in that Secret.
                              type: string
                    http:
                      description: POST events to a URL, such as a Knative broker or a chat tool's webhook.
                      x-kubernetes-validations:
                        - rule: has(self.url) != has(self.urlSecretRef)
                          message: set exactly one of url and urlSecretRef
                      type: object
                      properties:
                        url:
                          maxLength: 2048
                          description: Where each event is POSTed. Any 2xx status confirms it.
                          x-kubernetes-validations:
                            - rule: self.matches('^https?://[^/?#@ ]+([/?][^# ]*)?$')
                              message: must be an http:// or https:// URL with no password or fragment
                          type: string
                        urlSecretRef:
                          description: The Secret key that holds the URL, in place of url. A chat tool's webhook URL is a secret.
                          type: object
                          required:
                            - name
                            - key
                          properties:
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The name of a Secret in the namespace of this Sentinel.
                              type: string
                            key:
                              minLength: 1
                              maxLength: 253
                              description: The key in that Secret.
                              type: string
                        mode:
                          type: string
                          enum:
                            - structured
                            - binary
                          description: "With binary, the body is the event's data alone and its attributes are ce-* headers. Default: structured, where the body is the whole event."
                        tokenSecretRef:
                          description: The Secret key that holds a bearer token. A new value is used at once.
                          type: object
                          required:
                            - name
                            - key
                          properties:
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The name of a Secret in the namespace of this Sentinel.
                              type: string
                            key:
                              minLength: 1
                              maxLength: 253
                              description: The key in that Secret.
                              type: string
                        caSecretRef:
                          description: The Secret key that holds the PEM certificate authorities to trust in place of the usual ones.
                          type: object
                          required:
                            - name
                            - key
                          properties:
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The name of a Secret in the namespace of this Sentinel.
                              type: string
                            key:
                              minLength: 1
                              maxLength: 253
                              description: The key in that Secret.
                              type: string
                allowPlainHTTP:
                  description: "Send a token, a password or a secret URL unencrypted: to http://, to amqp:// or to Kafka without tls. Default: only to loopback."
                  type: boolean
                dryRun:
                  description: Poll, decide and report, but publish nothing.
                  type: boolean
                suspend:
                  description: While true, the operator does nothing for this resource.
                  type: boolean
            status:
              description: What was observed.
              type: object
              properties:
                observedGeneration:
                  format: int64
                  description: The metadata.generation that this status describes.
                  type: integer
                lastHandledReconcileAt:
                  description: The last value of the fleetwright.io/reconcile-at annotation that was acted on.
                  type: string
                conditions:
                  description: Ready, Reconciling and Stalled as kstatus reads them, and the conditions of this kind.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  type: array
                  items:
                    description: One aspect of the state of the resource.
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    properties:
                      type:
                        description: What the condition is about, such as Ready.
                        type: string
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether it holds.
                      reason:
                        description: Why, as one word for programs.
                        type: string
                      message:
                        description: Why, and what to do, for people.
                        type: string
                      lastTransitionTime:
                        format: date-time
                        description: When the status last changed.
                        type: string
                      observedGeneration:
                        format: int64
                        description: The metadata.generation that this describes.
                        type: integer
                lastCycle:
                  description: The counts of a recent cycle, refreshed at most once a minute.
                  type: object
                  required:
                    - time
                    - duration
                    - observedGeneration
                    - total
                    - due
                    - published
                    - failed
                    - skipped
                    - errors
                    - omittedFields
                    - failedPages
                  properties:
                    time:
                      format: date-time
                      description: When the cycle ended.
                      type: string
                    duration:
                      description: How long it took.
                      type: string
                    observedGeneration:
                      format: int64
                      description: The metadata.generation that it ran with.
                      type: integer
                    total:
                      description: Resources fetched.
                      type: integer
                    due:
                      description: Resources that the decision matched.
                      type: integer
                    published:
                      description: Events that the broker confirmed.
                      type: integer
                    failed:
                      description: Events that the broker did not confirm. Their resources stay due.
                      type: integer
                    unrouted:
                      description: Events that RabbitMQ dropped because no queue was bound for them.
                      type: integer
                    skipped:
                      description: Resources that were not due, or could not be evaluated.
                      type: integer
                    errors:
                      description: Resources that could not be evaluated.
                      type: integer
                    omittedFields:
                      description: Fields left out of events because their messageData expression failed.
                      type: integer
                    failedPages:
                      description: Pages that could not be fetched.
                      type: integer
                    firstErrors:
                      description: The first five different evaluation errors.
                      type: array
                      items:
                        description: An evaluation error.
                        type: object
                        required:
                          - resource
                          - message
                        properties:
                          resource:
                            description: The id of the first resource that had this error.
                            type: string
                          message:
                            description: The expression or field, and what is wrong.
                            type: string
                delivered:
                  description: "With trigger Change: the due resources whose event is confirmed, so that a restart repeats none."
                  type: object
                  required:
                    - resources
                    - digests
                  properties:
                    resources:
                      description: How many resources are recorded.
                      type: integer
                    digests:
                      description: A hash of each resource and of its event's data, in base64.
                      type: string
                    holding:
                      description: A hash of each resource that waits for spec.holdFor, and since when, in base64.
                      type: string
              default:
                observedGeneration: -1
                conditions:
                  - type: Ready
                    status: Unknown
                    reason: NotObserved
                    message: No operator has seen this resource. If that lasts, check that one is running, with this kind's controller on, for this resource's shard.
                    lastTransitionTime: "1970-01-01T00:00:00Z"
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterlifecycles.fleetwright.io
  labels:
    app.kubernetes.io/name: fleetwright
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: fleetwright.io
  scope: Cluster
  names:
    kind: ClusterLifecycle
    listKind: ClusterLifecycleList
    plural: clusterlifecycles
    singular: clusterlifecycle
    shortNames:
      - clc
    categories:
      - fleetwright
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Engine
          type: string
          jsonPath: .status.engine
        - name: Version
          type: string
          jsonPath: .status.version
        - name: Desired
          type: string
          jsonPath: .status.desiredVersion
          priority: 1
        - name: Installed
          type: string
          jsonPath: .status.version
          priority: 1
        - name: Step
          type: string
          jsonPath: .status.step
        - name: Healthy
          type: string
          jsonPath: .status.conditions[?(@.type=="Healthy")].status
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          description: Builds, upgrades and destroys one OpenShift cluster through HyperShift, Hive or SiteConfig.
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: The cluster that is wanted. It takes the name of this resource.
              x-kubernetes-validations:
                - rule: has(self.version) || (has(self.profiles) && size(self.profiles) > 0)
                  message: is required, here or in a profile
                  fieldPath: .version
              type: object
              properties:
                state:
                  type: string
                  enum:
                    - present
                    - absent
                  description: Only absent destroys the cluster. Deleting this resource leaves the cluster running.
                  default: present
                version:
                  description: The OpenShift release, as x.y.z. The cluster or one of its profiles must set it.
                  pattern: ^(0|[1-9][0-9]{0,8})[.](0|[1-9][0-9]{0,8})[.](0|[1-9][0-9]{0,8})(-((0|[1-9][0-9]{0,8})|[0-9]*[A-Za-z-][0-9A-Za-z-]*)([.]((0|[1-9][0-9]{0,8})|[0-9]*[A-Za-z-][0-9A-Za-z-]*))*)?$
                  maxLength: 100
                  type: string
                channel:
                  description: The update channel that must offer each upgrade. An empty one drops a profile's.
                  maxLength: 100
                  type: string
                deletionProtection:
                  description: While this is true on the cluster or on any of its profiles, no cluster, pool or host is removed, and a shrink or a stop needs an approval.
                  type: boolean
                labels:
                  type: object
                  additionalProperties:
                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                    maxLength: 63
                    type: string
                  description: Labels to keep on the ManagedCluster, the cluster set's included. One that leaves the spec is removed.
                  maxProperties: 128
                hibernation:
                  description: Stops the machines outside working hours, where the engine and the platform can.
                  type: object
                  properties:
                    windows:
                      description: When the cluster runs. It hibernates outside them. An empty list drops a profile's.
                      maxItems: 16
                      type: array
                      items:
                        description: A recurring period.
                        type: object
                        required:
                          - schedule
                          - duration
                        properties:
                          schedule:
                            description: "When it opens, as cron: minute, hour, day of month, month, day of week. One of the two days must be *. '0 22 * * 2#2' is a month's second Tuesday."
                            maxLength: 100
                            x-kubernetes-validations:
                              - rule: self.matches('^ *[-0-9*,/]+ +[-0-9*,/]+( +[-0-9A-Za-z*,/#]+){3} *$')
                                message: must be five cron fields, such as '0 22 * * 1-4'
                            type: string
                          duration:
                            maxLength: 32
                            x-kubernetes-validations:
                              - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1m') && duration(self) <= duration('744h')
                                message: must be a duration from 1m to 744h, written like 30s or 1h30m
                            description: How long it stays open.
                            type: string
                          timeZone:
                            description: "The IANA zone of the schedule, such as Europe/Berlin. Default: UTC."
                            minLength: 1
                            maxLength: 64
                            x-kubernetes-validations:
                              - rule: timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0
                                message: must be an IANA time zone, such as Europe/Berlin or UTC
                            type: string
                profiles:
                  description: Layers of values, lowest first. The cluster's own values are the last layer.
                  maxItems: 32
                  type: array
                  items:
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    description: The name of a LifecycleProfile.
                    type: string
                install:
                  description: "What to build. Layers merge in order: maps merge, lists replace."
                  x-kubernetes-validations:
                    - rule: "!has(self.engine) || !has(self.hive) || self.engine == 'hive'"
                      message: "these keys need engine: hive"
                      fieldPath: .hive
                    - rule: "!has(self.engine) || !has(self.siteconfig) || self.engine == 'siteconfig'"
                      message: "these keys need engine: siteconfig"
                      fieldPath: .siteconfig
                  type: object
                  properties:
                    engine:
                      type: string
                      enum:
                        - hypershift
                        - hive
                        - siteconfig
                        - imported
                      description: "What builds the cluster. Default: hypershift. Fixed once built."
                    credential:
                      description: A Secret with pullSecret, ssh-publickey and any cloud keys. Required, unless the cluster is adopted or imported. It is never changed or deleted.
                      type: object
                      properties:
                        namespace:
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          description: The Secret's namespace.
                          type: string
                        name:
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          description: The Secret's name.
                          type: string
                    baseDomain:
                      description: The DNS domain above the cluster. Required except on KubeVirt. Fixed once built.
                      maxLength: 253
                      type: string
                    releaseRepository:
                      description: "The release image is <repository>:<version>-<architecture>. Default: quay.io/openshift-release-dev/ocp-release. A built cluster keeps its image until spec.version changes."
                      maxLength: 253
                      type: string
                    architecture:
                      type: string
                      enum:
                        - multi
                        - x86_64
                        - aarch64
                        - ppc64le
                        - s390x
                      description: "The last part of the release image's tag. Default: multi."
                    releaseImages:
                      type: object
                      additionalProperties:
                        description: A whole image, by tag or digest.
                        maxLength: 512
                        type: string
                      description: The release image of each version. It wins over releaseRepository and architecture, and moves a hosted cluster that runs another image of that version.
                      maxProperties: 256
                    imageMirrors:
                      description: Where the nodes pull images that are named by digest. An empty list drops a profile's.
                      maxItems: 128
                      type: array
                      items:
                        description: The mirrors of one source.
                        type: object
                        required:
                          - source
                          - mirrors
                        properties:
                          source:
                            description: A registry or repository, without a scheme or a tag.
                            maxLength: 512
                            pattern: ^[A-Za-z0-9][-A-Za-z0-9.]*(:[0-9]+)?(/[-a-z0-9._]+)*$
                            type: string
                          mirrors:
                            description: Where to find its images, in the order to try.
                            minItems: 1
                            maxItems: 16
                            type: array
                            items:
                              description: A registry or repository.
                              maxLength: 512
                              pattern: ^[A-Za-z0-9][-A-Za-z0-9.]*(:[0-9]+)?(/[-a-z0-9._]+)*$
                              type: string
                    proxy:
                      description: The cluster-wide proxy. Empty values drop a profile's.
                      type: object
                      properties:
                        httpProxy:
                          description: The proxy for HTTP, as an http:// URL.
                          maxLength: 2048
                          type: string
                        httpsProxy:
                          description: The proxy for HTTPS, as an http:// or https:// URL.
                          maxLength: 2048
                          type: string
                        noProxy:
                          description: The domains, addresses and networks to reach directly, separated by commas.
                          maxLength: 8192
                          type: string
                    trustBundle:
                      description: CA certificates, as PEM, that the nodes trust, such as the mirror's and the proxy's. An empty one drops a profile's.
                      maxLength: 131072
                      type: string
                    manifests:
                      description: Objects to create before the cluster and delete after it. The ClusterRole fleetwright-manifests must grant their kinds.
                      maxItems: 100
                      type: array
                      items:
                        description: A whole object.
                        x-kubernetes-preserve-unknown-fields: true
                        type: object
                        required:
                          - apiVersion
                          - kind
                          - metadata
                        properties:
                          apiVersion:
                            description: The object's API version.
                            pattern: ^([a-z0-9.-]+/)?[a-z0-9]+$
                            type: string
                          kind:
                            description: The object's kind.
                            minLength: 1
                            type: string
                          metadata:
                            description: The object's metadata.
                            x-kubernetes-preserve-unknown-fields: true
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                description: The object's name.
                                pattern: ^[^/%]+$
                                maxLength: 253
                                type: string
                              namespace:
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                description: The object's namespace, if its kind has one.
                                type: string
                    postInstall:
                      description: A Job that applies a manifest to the new cluster, once. Ready waits for it.
                      type: object
                      properties:
                        manifestURLSecret:
                          description: The Secret that holds the manifest's URL. Required.
                          type: object
                          properties:
                            namespace:
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                              description: The Secret's namespace.
                              type: string
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The Secret's name.
                              type: string
                            key:
                              description: "The key that holds the URL. Default: url."
                              maxLength: 253
                              type: string
                        image:
                          description: "An image with sh, curl and kubectl. Default: the operator's --post-install-image."
                          maxLength: 512
                          type: string
                        allowPlainHTTP:
                          description: Fetch an http URL, whose token and manifest anyone on the way can read and change.
                          type: boolean
                    adopted:
                      description: The cluster was built by something else, as `fleetwright adopt` finds it. It keeps its own Secrets, a credential is copied into those, and it is never built anew.
                      type: boolean
                    platform:
                      type: string
                      enum:
                        - KubeVirt
                        - Agent
                        - None
                        - AWS
                      description: "HyperShift: where the workers run. Required. Fixed once built."
                    namespace:
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      description: "HyperShift: the namespace of the HostedCluster. Default: clusters. Fixed once built."
                      type: string
                    agentNamespace:
                      description: "HyperShift: the namespace of the Agents. Required on Agent. Fixed once built."
                      maxLength: 63
                      type: string
                    services:
                      type: object
                      additionalProperties:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        description: A servicePublishingStrategy.
                      description: "HyperShift: how each service is published. Default: APIServer by LoadBalancer; OAuthServer, Konnectivity and Ignition by Route. Fixed once built."
                      maxProperties: 6
                    replaceNodesOnSSHKeyChange:
                      description: "HyperShift: give a built cluster the credential's new ssh-publickey, which replaces or reboots every node. By default the cluster keeps the key that it was built with."
                      type: boolean
                    hostedCluster:
                      description: "HyperShift: merged over the generated HostedCluster."
                      type: object
                      properties:
                        metadata:
                          description: Labels and annotations to add.
                          type: object
                          properties:
                            labels:
                              type: object
                              additionalProperties:
                                type: string
                              description: Labels to add.
                            annotations:
                              type: object
                              additionalProperties:
                                type: string
                              description: Annotations to add.
                        spec:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: Merged over the generated spec. Name a release image in install.releaseImages, not here.
                    nodePools:
                      type: object
                      additionalProperties:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        description: A NodePool spec, merged over the generated one, and a state.
                        properties:
                          state:
                            type: string
                            enum:
                              - present
                              - absent
                            description: "Only absent removes it and its nodes, unless spec.deletionProtection is true. Default: present."
                      description: "HyperShift: each entry makes the NodePool <cluster>-<key>, unless the cluster has one named <key>. Removing one deletes nothing."
                      maxProperties: 100
                    hive:
                      description: The keys of the hive engine.
                      type: object
                      properties:
                        platform:
                          description: Exactly one cloud, as in the installer's install-config.
                          x-kubernetes-validations:
                            - rule: "(has(self.aws) ? 1 : 0) + (has(self.gcp) ? 1 : 0) + (has(self.azure) ? 1 : 0) + (has(self.vsphere) ? 1 : 0) + (has(self.openstack) ? 1 : 0) <= 1"
                              message: must hold only one of aws, gcp, azure, vsphere and openstack
                          type: object
                          properties:
                            aws:
                              description: Amazon Web Services.
                              x-kubernetes-preserve-unknown-fields: true
                              type: object
                              properties:
                                region:
                                  description: The region. Required. Fixed once built.
                                  maxLength: 63
                                  type: string
                                credentialsAssumeRole:
                                  description: A role that Hive assumes, in place of the credential's AWS keys. Fixed once built.
                                  type: object
                                  properties:
                                    roleARN:
                                      description: The role. Required.
                                      maxLength: 2048
                                      type: string
                                    externalID:
                                      description: The external ID that the role's trust policy asks for.
                                      maxLength: 1224
                                      type: string
                            gcp:
                              description: Google Cloud.
                              x-kubernetes-preserve-unknown-fields: true
                              type: object
                              properties:
                                region:
                                  description: The region. Required. Fixed once built.
                                  maxLength: 63
                                  type: string
                                projectID:
                                  description: The project. Required. Fixed once built.
                                  maxLength: 253
                                  type: string
                            azure:
                              description: Microsoft Azure.
                              x-kubernetes-preserve-unknown-fields: true
                              type: object
                              properties:
                                region:
                                  description: The region. Required. Fixed once built.
                                  maxLength: 63
                                  type: string
                                baseDomainResourceGroupName:
                                  description: The resource group of the DNS zone. Required. Fixed once built.
                                  maxLength: 253
                                  type: string
                                cloudName:
                                  description: The Azure cloud, if not the public one. Fixed once built.
                                  maxLength: 253
                                  type: string
                            vsphere:
                              description: VMware vSphere. Logins come from the credential, never from here.
                              x-kubernetes-preserve-unknown-fields: true
                              type: object
                              properties:
                                vcenters:
                                  description: The vCenters, each with server and datacenters. Required without vCenter. Fixed once built.
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    description: An entry, as in the installer's install-config.
                                failureDomains:
                                  description: Where machines may run. Required with vcenters.
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    description: An entry, as in the installer's install-config.
                                vCenter:
                                  description: The one vCenter, for Hive's older form, with datacenter, defaultDatastore, cluster and network. Fixed once built.
                                  maxLength: 253
                                  type: string
                            openstack:
                              description: OpenStack.
                              x-kubernetes-preserve-unknown-fields: true
                              type: object
                              properties:
                                cloud:
                                  description: The entry of the credential's clouds.yaml. Required. Fixed once built.
                                  maxLength: 253
                                  type: string
                                externalNetwork:
                                  description: The network of the floating addresses. Required unless the machines have a subnet.
                                  maxLength: 253
                                  type: string
                        installConfig:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: The install-config, under the generated apiVersion, name, baseDomain and platform.
                        addons:
                          description: ACM's add-ons. One that is not named here is on in a new cluster, and is left as it is afterwards.
                          type: object
                          properties:
                            applicationManager:
                              description: Application subscriptions.
                              type: boolean
                            certPolicyController:
                              description: Certificate policies.
                              type: boolean
                            policyController:
                              description: Configuration policies.
                              type: boolean
                            searchCollector:
                              description: ACM's search.
                              type: boolean
                        clusterDeployment:
                          description: Merged over the generated ClusterDeployment.
                          type: object
                          properties:
                            metadata:
                              description: Labels and annotations to add.
                              type: object
                              properties:
                                labels:
                                  type: object
                                  additionalProperties:
                                    type: string
                                  description: Labels to add.
                                annotations:
                                  type: object
                                  additionalProperties:
                                    type: string
                                  description: Annotations to add.
                            spec:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              description: Merged over the generated spec. Name a release image in install.releaseImages, not here.
                        clusterImageSet:
                          description: Name the release through the ClusterImageSet lifecycle-<cluster>. For new clusters.
                          type: boolean
                        machinePool:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: Makes the MachinePool <cluster>-worker with a new cluster, then leaves it alone. Merged over the install-config's workers; {} takes those as they are.
                        machinePools:
                          type: object
                          additionalProperties:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: A MachinePool spec, and a state.
                            properties:
                              state:
                                type: string
                                enum:
                                  - present
                                  - absent
                                description: "Only absent removes it and its nodes, unless spec.deletionProtection is true. Default: present."
                          description: Each entry keeps the MachinePool <cluster>-<key> as declared. Its machines are the install-config's workers' unless it says otherwise. Removing an entry deletes nothing.
                          maxProperties: 100
                        untrustedCredential:
                          description: Refuse a cloud login that could make Hive run a program, read a file or use the hub's own identity. Set it when others than the hub's administrators write the credential.
                          type: boolean
                        generateSSHKey:
                          description: If the credential has no ssh-publickey, generate a pair once, into the Secret <cluster>-ssh-key.
                          type: boolean
                    siteconfig:
                      description: The keys of the siteconfig engine.
                      type: object
                      properties:
                        templates:
                          type: string
                          enum:
                            - ai
                            - ibi
                          description: The assisted installer (ai, the default) or the image-based one (ibi). Fixed once built.
                        templateNamespace:
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          description: "The namespace of the templates. Default: open-cluster-management. Fixed once built."
                          type: string
                        addons:
                          description: ACM's add-ons. One that is not named here is on in a new cluster, and is left as it is afterwards.
                          type: object
                          properties:
                            applicationManager:
                              description: Application subscriptions.
                              type: boolean
                            certPolicyController:
                              description: Certificate policies.
                              type: boolean
                            policyController:
                              description: Configuration policies.
                              type: boolean
                            searchCollector:
                              description: ACM's search.
                              type: boolean
                        bmcCredential:
                          description: A Secret with the username and password of the BMCs. Required unless each host has its own.
                          type: object
                          properties:
                            namespace:
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                              description: The Secret's namespace.
                              type: string
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The Secret's name.
                              type: string
                        clusterInstance:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: Fields of the ClusterInstance spec, under the generated ones.
                        nodes:
                          type: object
                          additionalProperties:
                            description: A node of the ClusterInstance, with any of its fields.
                            x-kubernetes-preserve-unknown-fields: true
                            type: object
                            properties:
                              bmcAddress:
                                description: The address of the host's management controller. Required.
                                maxLength: 2048
                                type: string
                              bootMACAddress:
                                description: The MAC address that the host boots from. Required.
                                pattern: ^[0-9a-fA-F]{2}(:[0-9a-fA-F]{2}){5}$
                                type: string
                              bmcCredential:
                                description: A Secret with this host's username and password, in place of the cluster's.
                                type: object
                                properties:
                                  namespace:
                                    maxLength: 63
                                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                    description: The Secret's namespace.
                                    type: string
                                  name:
                                    maxLength: 253
                                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                    description: The Secret's name.
                                    type: string
                              state:
                                type: string
                                enum:
                                  - present
                                  - absent
                                description: "Only absent removes it and its nodes, unless spec.deletionProtection is true. Default: present."
                              role:
                                type: string
                                enum:
                                  - master
                                  - worker
                                  - arbiter
                                description: "The host's role. Default: master."
                          description: The hosts, by host name. Removing one deletes nothing.
                          maxProperties: 1000
                upgrade:
                  description: "How a built cluster follows spec.version. Layers merge in order: maps merge, lists replace."
                  type: object
                  properties:
                    enabled:
                      description: "Whether spec.version moves a built cluster. Default: true for a hosted cluster, or when rollout is set, otherwise false."
                      type: boolean
                    rollout:
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      description: The FleetRollout that must admit each upgrade. While it does not exist, no upgrade starts.
                      type: string
                    method:
                      type: string
                      enum:
                        - Standard
                        - ImageBased
                      description: Standard, the default, asks the cluster-version operator. ImageBased boots a single node into a seed image, and can go back. An upgrade that has begun keeps its method.
                    imageBased:
                      description: What the method ImageBased needs.
                      type: object
                      properties:
                        seeds:
                          type: object
                          additionalProperties:
                            pattern: ^[A-Za-z0-9][-A-Za-z0-9_.:/@]*$
                            maxLength: 1000
                            type: string
                          description: The seed image of each version. spec.version needs one.
                          maxProperties: 100
                        pullSecret:
                          description: "A Secret with a .dockerconfigjson for the seed's registry, which is copied to the cluster. Default: the cluster's own pull secret."
                          type: object
                          required:
                            - namespace
                            - name
                          properties:
                            namespace:
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                              description: The Secret's namespace on the hub.
                              type: string
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The Secret's name.
                              type: string
                        backups:
                          description: ConfigMaps with the Velero Backups and Restores that carry objects across the reboot. A backup of the klusterlet is added unless they have one.
                          maxItems: 16
                          type: array
                          items:
                            description: A ConfigMap, which is copied to the cluster.
                            type: object
                            required:
                              - namespace
                              - name
                            properties:
                              namespace:
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                description: The ConfigMap's namespace on the hub.
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                description: The ConfigMap's name.
                                type: string
                        extraManifests:
                          description: ConfigMaps with manifests to apply after the reboot.
                          maxItems: 16
                          type: array
                          items:
                            description: A ConfigMap, which is copied to the cluster.
                            type: object
                            required:
                              - namespace
                              - name
                            properties:
                              namespace:
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                description: The ConfigMap's namespace on the hub.
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                description: The ConfigMap's name.
                                type: string
                        rollbackWindow:
                          maxLength: 32
                          x-kubernetes-validations:
                            - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('720h')
                              message: must be a duration from 1s to 720h, written like 30s or 1h30m
                          description: "How long the old system is kept after the upgrade. In that time, a failed check or after hook rolls the cluster back, and no further upgrade starts. Default: 24h."
                          type: string
                    acceptRisks:
                      description: The conditional-update risks to accept. Any other risk that applies holds the upgrade.
                      maxItems: 100
                      type: array
                      items:
                        description: A risk's name.
                        minLength: 1
                        maxLength: 256
                        type: string
                    acknowledge:
                      description: The admin gates to acknowledge, from the cluster's ConfigMap openshift-config-managed/admin-gates.
                      maxItems: 32
                      type: array
                      items:
                        description: A gate's exact key.
                        pattern: ^ack-[0-9]+[.][0-9]+-[A-Za-z0-9][-A-Za-z0-9_.]*$
                        maxLength: 253
                        type: string
                    checks:
                      description: What must be well before an upgrade starts, and stay well after it and through its soak.
                      type: object
                      properties:
                        enabled:
                          description: "Whether ClusterOperators, nodes and removed APIs are checked. Default: true."
                          type: boolean
                        alerts:
                          description: "Also checks the cluster's firing alerts. It needs cluster-proxy. Default: false."
                          type: boolean
                        disruptionBudgets:
                          description: "Also checks for PodDisruptionBudgets that block a drain. It needs cluster-proxy. Default: false."
                          type: boolean
                        accept:
                          description: The findings that neither hold nor fail an upgrade.
                          maxItems: 100
                          type: array
                          items:
                            description: A finding's name, such as ClusterOperatorDegraded/insights.
                            minLength: 1
                            maxLength: 400
                            type: string
                    controlPlaneOnly:
                      description: Worker pools, or NodePools, move once, after the last hop.
                      type: boolean
                    precache:
                      description: Pulling a release ahead of the window.
                      type: object
                      properties:
                        enabled:
                          description: Whether the nodes pull the next release before the upgrade may start. The hub reads the release's list of images from install.releaseRepository.
                          type: boolean
                        exclude:
                          description: The components of the release that are not pulled ahead.
                          maxItems: 200
                          type: array
                          items:
                            description: A component's name, as `oc adm release info` lists it. A * stands for any text.
                            pattern: ^[a-z0-9*][-a-z0-9.*]*$
                            maxLength: 128
                            type: string
                        extraImages:
                          description: Further images that every node pulls with the release.
                          maxItems: 200
                          type: array
                          items:
                            description: An image by digest, as host.example/namespace/name@sha256:DIGEST.
                            pattern: ^([a-zA-Z0-9-]+[.])+[a-zA-Z0-9-]+(:[0-9]{2,5})?/([a-zA-Z0-9_-]{1,61}/)?[a-zA-Z0-9_.-]+@sha256:[a-f0-9]{64}$
                            maxLength: 447
                            type: string
                        timeout:
                          maxLength: 32
                          x-kubernetes-validations:
                            - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('720h')
                              message: must be a duration from 1s to 720h, written like 30s or 1h30m
                          description: "How long one pull may take. Past it the pull stops, and later queues again. Default: 12h."
                          type: string
                    operators:
                      description: The OLM operators that move with the cluster. A change here is a release, and goes through the waves. Only an InstallPlan that leads to these versions is approved.
                      maxItems: 32
                      type: array
                      items:
                        description: One operator.
                        type: object
                        required:
                          - namespace
                          - subscription
                          - version
                        properties:
                          namespace:
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            description: The Subscription's namespace on the cluster.
                            type: string
                          subscription:
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            description: The Subscription's name. It must exist, and is never created.
                            type: string
                          channel:
                            description: "The channel that has the version. Default: the Subscription's own."
                            pattern: ^[A-Za-z0-9][-A-Za-z0-9_.]*$
                            maxLength: 253
                            type: string
                          version:
                            description: The whole name of the ClusterServiceVersion to run, such as ptp-operator.v4.20.0-202511040653.
                            maxLength: 253
                            x-kubernetes-validations:
                              - rule: self.matches('^[a-z][-a-z0-9.]*[.]v?[0-9]+[.][0-9]+[.][0-9]+(-[-a-z0-9.]*[a-z0-9])?$')
                                message: must be the whole name of a ClusterServiceVersion, such as ptp-operator.v4.20.0
                            type: string
                          order:
                            type: string
                            enum:
                              - BeforePlatform
                              - AfterPlatform
                            description: "Whether it moves before the first hop or after the last. Default: AfterPlatform."
                    pools:
                      description: "The MachineConfigPools to pause and wait for, where they cannot be found. Default: worker."
                      maxItems: 32
                      type: array
                      items:
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        description: A pool's name.
                        type: string
                    hooks:
                      description: Jobs on the hub that run once for each attempt to upgrade.
                      type: object
                      properties:
                        before:
                          description: They run in order before anything is asked of the cluster. If one fails, no upgrade starts.
                          maxItems: 8
                          x-kubernetes-validations:
                            - rule: self.all(hook, self.exists_one(other, other.name == hook.name))
                              message: each hook needs a name of its own
                          type: array
                          items:
                            description: One Job on the hub.
                            type: object
                            required:
                              - name
                              - image
                            properties:
                              name:
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                description: Names the hook in status and in its Job.
                                type: string
                              image:
                                description: The image to run. It runs as a user other than root, and may write only to /tmp.
                                pattern: ^\S+$
                                maxLength: 512
                                type: string
                              command:
                                description: "The program and its arguments. Default: the image's own."
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  description: One word.
                                  maxLength: 16384
                                  type: string
                              timeout:
                                maxLength: 32
                                x-kubernetes-validations:
                                  - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('24h')
                                    message: must be a duration from 1s to 24h, written like 30s or 1h30m
                                description: "How long it may take, with the start of its pod, before it fails. Default: 30m."
                                type: string
                              serviceAccountName:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                description: A ServiceAccount in the cluster's namespace on the hub. Without one, the pod has no token.
                                type: string
                              adminKubeconfig:
                                description: "Whether KUBECONFIG names the cluster's admin kubeconfig. Default: false."
                                type: boolean
                        after:
                          description: They run in order once the cluster has settled. If one fails, the cluster counts as failed.
                          maxItems: 8
                          x-kubernetes-validations:
                            - rule: self.all(hook, self.exists_one(other, other.name == hook.name))
                              message: each hook needs a name of its own
                          type: array
                          items:
                            description: One Job on the hub.
                            type: object
                            required:
                              - name
                              - image
                            properties:
                              name:
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                description: Names the hook in status and in its Job.
                                type: string
                              image:
                                description: The image to run. It runs as a user other than root, and may write only to /tmp.
                                pattern: ^\S+$
                                maxLength: 512
                                type: string
                              command:
                                description: "The program and its arguments. Default: the image's own."
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  description: One word.
                                  maxLength: 16384
                                  type: string
                              timeout:
                                maxLength: 32
                                x-kubernetes-validations:
                                  - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('24h')
                                    message: must be a duration from 1s to 24h, written like 30s or 1h30m
                                description: "How long it may take, with the start of its pod, before it fails. Default: 30m."
                                type: string
                              serviceAccountName:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                description: A ServiceAccount in the cluster's namespace on the hub. Without one, the pod has no token.
                                type: string
                              adminKubeconfig:
                                description: "Whether KUBECONFIG names the cluster's admin kubeconfig. Default: false."
                                type: boolean
                    timeout:
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('1440h')
                          message: must be a duration from 1s to 1440h, written like 30s or 1h30m
                      description: "How long the whole upgrade may take before it counts as failed. Default: 4h for each hop."
                      type: string
                    windows:
                      description: When an upgrade may start. Its rollout's windows must be open too.
                      maxItems: 16
                      type: array
                      items:
                        description: A recurring period.
                        type: object
                        required:
                          - schedule
                          - duration
                        properties:
                          schedule:
                            description: "When it opens, as cron: minute, hour, day of month, month, day of week. One of the two days must be *. '0 22 * * 2#2' is a month's second Tuesday."
                            maxLength: 100
                            x-kubernetes-validations:
                              - rule: self.matches('^ *[-0-9*,/]+ +[-0-9*,/]+( +[-0-9A-Za-z*,/#]+){3} *$')
                                message: must be five cron fields, such as '0 22 * * 1-4'
                            type: string
                          duration:
                            maxLength: 32
                            x-kubernetes-validations:
                              - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1m') && duration(self) <= duration('744h')
                                message: must be a duration from 1m to 744h, written like 30s or 1h30m
                            description: How long it stays open.
                            type: string
                          timeZone:
                            description: "The IANA zone of the schedule, such as Europe/Berlin. Default: UTC."
                            minLength: 1
                            maxLength: 64
                            x-kubernetes-validations:
                              - rule: timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0
                                message: must be an IANA time zone, such as Europe/Berlin or UTC
                            type: string
                    finishWithinWindow:
                      description: Start only if past upgrades say that it will end before a window shuts, the cluster's or its rollout's, or a freeze begins. With no past upgrade, a hop is allowed 2h.
                      type: boolean
                suspend:
                  description: While true, the operator does nothing for this resource.
                  type: boolean
            status:
              description: How far the chain has come.
              type: object
              properties:
                observedGeneration:
                  format: int64
                  description: The metadata.generation that this status describes.
                  type: integer
                lastHandledReconcileAt:
                  description: The last value of the fleetwright.io/reconcile-at annotation that was acted on.
                  type: string
                conditions:
                  description: Ready, Reconciling and Stalled as kstatus reads them, and the conditions of this kind.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  type: array
                  items:
                    description: One aspect of the state of the resource.
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    properties:
                      type:
                        description: What the condition is about, such as Ready.
                        type: string
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether it holds.
                      reason:
                        description: Why, as one word for programs.
                        type: string
                      message:
                        description: Why, and what to do, for people.
                        type: string
                      lastTransitionTime:
                        format: date-time
                        description: When the status last changed.
                        type: string
                      observedGeneration:
                        format: int64
                        description: The metadata.generation that this describes.
                        type: integer
                engine:
                  description: The engine that the merged layers select.
                  type: string
                version:
                  description: The release that the cluster runs, however it got there.
                  type: string
                desiredVersion:
                  description: The release that the merged layers ask for.
                  type: string
                apiURL:
                  description: The address of the cluster's API server.
                  type: string
                consoleURL:
                  description: The address of the cluster's web console.
                  type: string
                kubeconfigSecret:
                  description: The Secret with the admin kubeconfig, which `fleetwright kubeconfig` prints.
                  type: object
                  properties:
                    namespace:
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      description: The Secret's namespace.
                      type: string
                    name:
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      description: The Secret's name.
                      type: string
                step:
                  description: The first step that does not hold, or else the last one.
                  type: string
                steps:
                  description: The chain for spec.state, in order.
                  type: array
                  items:
                    description: One step of the chain.
                    type: object
                    required:
                      - name
                      - state
                      - since
                    properties:
                      name:
                        description: The name of the step.
                        type: string
                      state:
                        type: string
                        enum:
                          - Done
                          - Waiting
                          - Stalled
                          - Pending
                        description: Pending steps come after the one that is Waiting or Stalled, which the Ready condition explains.
                      since:
                        format: date-time
                        description: When the step entered this state.
                        type: string
                built:
                  description: Fixed values of the cluster that exists. Cleared when a destroy has finished.
                  type: object
                  required:
                    - engine
                    - namespace
                  properties:
                    engine:
                      type: string
                      enum:
                        - hypershift
                        - hive
                        - siteconfig
                        - imported
                      description: The engine that built the cluster.
                    namespace:
                      description: The namespace of the engine's objects.
                      maxLength: 63
                      type: string
                    platform:
                      description: The platform, cloud or set of templates.
                      maxLength: 63
                      type: string
                    region:
                      description: The cloud's region.
                      maxLength: 63
                      type: string
                    baseDomain:
                      description: The base domain.
                      maxLength: 253
                      type: string
                    adopted:
                      description: The cluster keeps the Secrets that it was built with.
                      type: boolean
                upgrade:
                  description: Where the cluster is on its way to spec.version.
                  type: object
                  required:
                    - state
                    - since
                    - target
                  properties:
                    state:
                      type: string
                      enum:
                        - Current
                        - Offline
                        - Held
                        - Waiting
                        - Requested
                        - Upgrading
                        - Failing
                        - TimedOut
                      description: "Current: nothing is due. Offline, Held: due, but it cannot start. Waiting: it lacks only an admission. Requested: asked for, and not begun. Upgrading, Failing: begun. TimedOut: not done by its deadline."
                    since:
                      format: date-time
                      description: When the cluster entered this state.
                      type: string
                    target:
                      description: The version that the merged layers ask for.
                      maxLength: 100
                      type: string
                    rollout:
                      description: The FleetRollout that the merged layers name.
                      type: string
                    leftRolloutAt:
                      format: date-time
                      description: When the layers stopped naming that rollout. No upgrade starts for --destroy-delay after it.
                      type: string
                    settings:
                      type: object
                      additionalProperties:
                        type: string
                      description: "In a rollout: the declared settings whose change would replace nodes. Each has a digest that is the same on every cluster with that value."
                    changes:
                      description: The settings that the cluster has yet to be given. One that is not in `settings` is to be removed.
                      type: array
                      items:
                        type: string
                    reason:
                      description: What holds or fails the upgrade, as one word for programs.
                      type: string
                    message:
                      description: What holds or fails the upgrade, and what to do.
                      type: string
                    checks:
                      description: What the upgrade's checks have found. It is absent while they are turned off.
                      type: object
                      required:
                        - reading
                      properties:
                        reading:
                          description: "Whether the checks are read now: while the cluster is due or soaking."
                          type: boolean
                        readSince:
                          format: date-time
                          description: Since when every check has been answered.
                          type: string
                        findings:
                          description: At most 50 findings, the gravest first.
                          type: array
                          items:
                            description: Something that a check found, or a check that cannot run.
                            type: object
                            required:
                              - name
                              - cause
                              - since
                              - state
                            properties:
                              name:
                                description: What to add to spec.upgrade.checks.accept to waive it.
                                type: string
                              cause:
                                description: What is wrong.
                                type: string
                              since:
                                format: date-time
                                description: When it began, or else when it was first seen.
                                type: string
                              state:
                                type: string
                                enum:
                                  - Failed
                                  - Holding
                                  - Tolerated
                                  - Old
                                  - Accepted
                                description: "Failed: new since the upgrade, and it has lasted. Tolerated: new, and it has not lasted yet. Holding: it keeps the upgrade from going on. Old: it was there before the upgrade. Accepted: the spec waives it."
                    path:
                      description: The hops that remain, in order.
                      type: array
                      items:
                        description: A release.
                        maxLength: 100
                        type: string
                    risks:
                      description: The first 64 risks that the hub's update graph has on the path, whether or not they apply or are accepted. It is absent when no graph was read.
                      type: array
                      items:
                        description: One risk.
                        type: object
                        required:
                          - hop
                          - name
                          - url
                        properties:
                          hop:
                            description: The release of `path` on the way to which it arises.
                            type: string
                          name:
                            description: Its name, as in spec.upgrade.acceptRisks.
                            type: string
                          url:
                            description: Where it is described.
                            type: string
                    gates:
                      description: The keys of the admin gates that the cluster has, and of those that it had on the two minor versions before.
                      type: array
                      items:
                        type: string
                    hop:
                      description: The release that the cluster has been asked for, or is moving to.
                      maxLength: 100
                      type: string
                    progress:
                      description: How far that hop has come.
                      type: string
                    precache:
                      description: The pull that comes before the upgrade.
                      type: object
                      required:
                        - state
                        - version
                      properties:
                        state:
                          type: string
                          enum:
                            - Queued
                            - Pulling
                            - Pulled
                            - Failed
                            - Unavailable
                          description: "Queued: it has yet to begin. Pulling: it takes one of its wave's maxPrecaching. Pulled: the upgrade may start. Failed: the pull was stopped. Unavailable: the cluster cannot pull ahead, and upgrades without."
                        version:
                          description: The version of the upgrade that the pull is for.
                          maxLength: 100
                          type: string
                        isReady:
                          description: "While queued: it lacks only its rollout's grant."
                          type: boolean
                        startedAt:
                          format: date-time
                          description: When the pull was decided. Nothing is pulled before this is stored.
                          type: string
                        deadline:
                          format: date-time
                          description: When the pull is stopped, if it has not ended.
                          type: string
                        pulledAt:
                          format: date-time
                          description: When the pull was first seen to be done.
                          type: string
                        retryAt:
                          format: date-time
                          description: When a pull that failed queues again.
                          type: string
                        failures:
                          description: How many pulls for this version have failed. Members with fewer go first.
                          type: integer
                        message:
                          description: How far the pull has come, or why it failed or cannot be.
                          type: string
                    pausedPools:
                      description: The pools that this operator paused and has yet to unpause.
                      type: array
                      items:
                        type: string
                    imageBased:
                      description: Set while the cluster is upgraded by image.
                      type: object
                      required:
                        - stage
                      properties:
                        stage:
                          type: string
                          enum:
                            - Idle
                            - Prep
                            - Upgrade
                            - Rollback
                          description: What the Lifecycle Agent has last been asked for.
                        id:
                          description: Names this upgrade. The annotation fleetwright.io/rollback with this value rolls it back.
                          type: string
                        rollbackUntil:
                          format: date-time
                          description: Until when the cluster can be rolled back.
                          type: string
                    failed:
                      description: The image-based upgrade to spec.version failed, and is not tried again until someone retries it.
                      type: object
                      required:
                        - version
                        - reason
                        - at
                        - message
                      properties:
                        version:
                          description: The release.
                          maxLength: 100
                          type: string
                        reason:
                          type: string
                          enum:
                            - ImageUpgradeFailed
                            - RolledBack
                          description: How far it came.
                        at:
                          format: date-time
                          description: When it failed. The annotation fleetwright.io/rollout-retry with this value retries it.
                          type: string
                        message:
                          description: The cause.
                          type: string
                    operators:
                      description: The operators of spec.upgrade.operators.
                      type: array
                      items:
                        description: One operator, as the cluster last reported it.
                        type: object
                        required:
                          - namespace
                          - subscription
                        properties:
                          namespace:
                            description: The Subscription's namespace.
                            type: string
                          subscription:
                            description: The Subscription's name.
                            type: string
                          installed:
                            description: The ClusterServiceVersion that it has installed.
                            type: string
                          channel:
                            description: The channel that it follows.
                            type: string
                          reason:
                            description: What is wrong with it, as one word for programs.
                            type: string
                          since:
                            format: date-time
                            description: When that was first seen.
                            type: string
                    usesManifestWorks:
                      description: Whether the cluster has ManifestWorks of ours. They go when upgrades are turned off.
                      type: boolean
                    hooks:
                      description: The hooks of the latest attempt.
                      type: object
                      required:
                        - id
                        - runs
                      properties:
                        id:
                          description: Tells these runs from another attempt's.
                          type: string
                        attempt:
                          format: date-time
                          description: The requestedAt of the attempt that they belong to.
                          type: string
                        runs:
                          description: In the order in which they started.
                          type: array
                          items:
                            description: One hook that has started.
                            type: object
                            required:
                              - when
                              - name
                              - job
                              - state
                            properties:
                              when:
                                type: string
                                enum:
                                  - before
                                  - after
                                description: The list that has the hook.
                              name:
                                description: The hook's name.
                                type: string
                              job:
                                description: Its Job, in the cluster's namespace on the hub.
                                type: string
                              state:
                                type: string
                                enum:
                                  - Running
                                  - Succeeded
                                  - Failed
                                  - Skipped
                                description: "Skipped: it failed, and a person accepted that."
                    attempt:
                      description: The upgrade that is under way. Until its deadline it takes one of its wave's slots.
                      type: object
                      required:
                        - from
                        - to
                        - requestedAt
                        - deadline
                      properties:
                        from:
                          description: The version that the cluster ran before.
                          maxLength: 100
                          type: string
                        to:
                          description: The version at which this upgrade ends.
                          maxLength: 100
                          type: string
                        changes:
                          type: object
                          additionalProperties:
                            type: string
                          description: The changes of settings that it may make. An empty digest stands for a removal. Each has a digest that is the same on every cluster with that value.
                        admission:
                          description: The id of the admission that it uses.
                          type: string
                        requestedAt:
                          format: date-time
                          description: When it was decided. Nothing is asked of the cluster before this is stored.
                          type: string
                        startedAt:
                          format: date-time
                          description: When the cluster was first seen to move.
                          type: string
                        hasWrittenSettings:
                          description: Whether its changes of settings have followed its change of version.
                          type: boolean
                        deadline:
                          format: date-time
                          description: When it counts as failed.
                          type: string
                        stoppedBy:
                          description: What first kept it from going on. Absent while it may.
                          type: object
                          required:
                            - reason
                            - message
                          properties:
                            reason:
                              description: Its reason.
                              type: string
                            message:
                              description: The beginning of that reason's message.
                              type: string
                    recent:
                      description: The last three attempts and their outcomes, oldest first.
                      type: array
                      items:
                        description: One attempt.
                        type: object
                        required:
                          - id
                          - from
                          - to
                          - requestedAt
                          - changedAt
                        properties:
                          id:
                            description: Tells this attempt from the cluster's others.
                            type: string
                          rollout:
                            description: The FleetRollout that the cluster belonged to.
                            type: string
                          wave:
                            description: The wave that admitted it.
                            type: string
                          from:
                            description: The version that the cluster ran before.
                            type: string
                          to:
                            description: The version that it was to reach.
                            type: string
                          hops:
                            description: How many hops its path had. Absent unless it was seen from its beginning.
                            type: integer
                          isFound:
                            description: "It was found under way: someone else began it, or the status was lost."
                            type: boolean
                          requestedAt:
                            format: date-time
                            description: When it was decided.
                            type: string
                          startedAt:
                            format: date-time
                            description: When the cluster was first seen to move.
                            type: string
                          endedAt:
                            format: date-time
                            description: When it ended. One that has failed or timed out may still be running.
                            type: string
                          changedAt:
                            format: date-time
                            description: When this record last changed.
                            type: string
                          outcome:
                            type: string
                            enum:
                              - Succeeded
                              - Failed
                              - TimedOut
                              - Withdrawn
                              - RolledBack
                            description: What has become of it. Absent while it goes well.
                          reason:
                            description: Why it did not succeed, or what it recovered from.
                            type: string
                          message:
                            description: The beginning of that reason's message.
                            type: string
                    settled:
                      description: Where the last upgrade, or the install, left the cluster.
                      type: object
                      required:
                        - version
                        - at
                      properties:
                        version:
                          description: The version of the control plane and of every pool.
                          maxLength: 100
                          type: string
                        at:
                          format: date-time
                          description: When that was first seen.
                          type: string
                        admission:
                          description: The id of the last admission that was used up.
                          type: string
                admission:
                  description: A FleetRollout's permission to start one upgrade.
                  type: object
                  required:
                    - id
                    - rollout
                    - rolloutUID
                    - wave
                    - version
                    - grantedAt
                  properties:
                    id:
                      description: Tells this admission from every other. Each is used once.
                      type: string
                    rollout:
                      description: The FleetRollout that gave it.
                      type: string
                    rolloutUID:
                      description: That rollout's UID.
                      type: string
                    wave:
                      description: The cluster's wave at the time.
                      type: string
                    version:
                      description: The one version that it admits.
                      maxLength: 100
                      type: string
                    changes:
                      type: object
                      additionalProperties:
                        type: string
                      description: The changes of settings that it admits with that version. An empty digest stands for a removal. Each has a digest that is the same on every cluster with that value.
                    soaks:
                      description: Whether a soak follows the upgrade, so that its checks go on being read.
                      type: boolean
                    grantedAt:
                      format: date-time
                      description: When it was given.
                      type: string
                    startBy:
                      format: date-time
                      description: When the rollout's window shuts. The upgrade does not start after that.
                      type: string
                soak:
                  description: The start of the cluster's soak, by its FleetRollout's clock.
                  type: object
                  required:
                    - arrival
                    - arrivedAt
                    - state
                    - since
                  properties:
                    arrival:
                      description: Identifies the upgrade, or the install, after which the cluster soaks.
                      type: string
                    arrivedAt:
                      format: date-time
                      description: When the rollout first saw that it had ended.
                      type: string
                    state:
                      description: Identifies the cluster's settings and health. It is empty while unhealthy.
                      type: string
                    since:
                      format: date-time
                      description: When the rollout first saw that state. The soak is counted from here.
                      type: string
                    checks:
                      description: A soak counts only while the checks of its cluster are read.
                      type: object
                      required:
                        - wanted
                        - readSince
                        - seconds
                      properties:
                        wanted:
                          description: Whether the rollout still needs the checks to be read.
                          type: boolean
                        readSince:
                          description: The status.upgrade.checks.readSince with which the soak began.
                          type: string
                        seconds:
                          description: For how long they were read, once the soak has passed. Until then, 0.
                          type: integer
                precacheGrant:
                  description: A FleetRollout's permission to start pulling a release.
                  type: object
                  required:
                    - rollout
                    - wave
                    - version
                    - grantedAt
                  properties:
                    rollout:
                      description: The FleetRollout that gave it.
                      type: string
                    wave:
                      description: The cluster's wave at the time.
                      type: string
                    version:
                      description: The version of the upgrade that the pull is for.
                      maxLength: 100
                      type: string
                    grantedAt:
                      format: date-time
                      description: When it was given.
                      type: string
                destroy:
                  description: A destructive change that is subject to the operator's --destroy-delay and --destroy-limit.
                  type: object
                  required:
                    - generation
                  properties:
                    generation:
                      description: The generation at which it was first seen. With absent, any edit starts the delay again.
                      type: integer
                    changes:
                      description: What would go or stop, in a cluster that stays. A further change starts the delay again.
                      type: array
                      items:
                        type: string
                    id:
                      description: What an approval of those changes must name.
                      type: string
                    since:
                      format: date-time
                      description: When the delay began. It does not run while an earlier step is stalled.
                      type: string
                    protected:
                      description: The cluster had deletionProtection. Lifting it starts the delay again.
                      type: boolean
                    needsApproval:
                      description: The destroy limit was passed. It stays true until the change is reverted or made.
                      type: boolean
                destroyApproval:
                  description: Written by `fleetwright approve destroy`, or by the kubectl command that status gives.
                  type: object
                  required:
                    - generation
                  properties:
                    generation:
                      description: status.destroy.generation. The approval of a destroy covers no other.
                      type: integer
                    id:
                      description: status.destroy.id. The approval of any other change covers no other.
                      type: string
                    skipDelay:
                      description: The change need not wait for --destroy-delay.
                      type: boolean
                    approvedAt:
                      format: date-time
                      description: When it was approved.
                      type: string
                    signature:
                      description: Who approved what, for `fleetwright rollout history`.
                      type: string
                failedInstall:
                  description: The engine has given up on an install that never finished, so it can be tried again.
                  type: object
                  required:
                    - id
                  properties:
                    id:
                      description: What a request to retry must name. No other install, on any hub, has this ID.
                      type: string
                installRetry:
                  description: Written by `fleetwright retry install`, or by the kubectl command that status gives.
                  type: object
                  required:
                    - id
                  properties:
                    id:
                      description: status.failedInstall.id. The request covers no other install.
                      type: string
                hibernation:
                  description: Where an installed cluster is in the schedule of spec.hibernation.
                  type: object
                  required:
                    - scheduled
                  properties:
                    scheduled:
                      type: string
                      enum:
                        - Running
                        - Hibernating
                      description: What the windows ask for now. The Healthy condition says whether the cluster is asleep.
                    until:
                      format: date-time
                      description: The next boundary, at which a manual wake or sleep ends too.
                      type: string
                    heldBy:
                      description: Why the cluster is not asked to hibernate yet.
                      type: string
                unmanaged:
                  description: What left the spec, and keeps running.
                  type: object
                  properties:
                    nodePools:
                      description: The cluster's NodePools that the spec does not name.
                      type: array
                      items:
                        type: string
                    machinePools:
                      description: The MachinePools that we made, and that the spec no longer names.
                      type: array
                      items:
                        type: string
                    hosts:
                      description: The ClusterInstance's hosts that the spec does not name.
                      type: array
                      items:
                        type: string
                credentials:
                  description: Which version of each credential the cluster has. Revoke an old key only when no cluster has it.
                  type: array
                  items:
                    description: One Secret that is copied for the cluster.
                    type: object
                    required:
                      - field
                      - namespace
                      - name
                      - resourceVersion
                    properties:
                      field:
                        description: The field that names the Secret, such as install.credential.
                        type: string
                      namespace:
                        description: The Secret's namespace.
                        type: string
                      name:
                        description: The Secret's name.
                        type: string
                      resourceVersion:
                        description: The version of the Secret whose values the cluster has.
                        type: string
                warnings:
                  description: Declared values that have no effect, and risks that do not stop the chain.
                  type: array
                  items:
                    type: string
                retained:
                  description: What cleanup left in place, each with the reason.
                  type: array
                  items:
                    type: string
              default:
                observedGeneration: -1
                conditions:
                  - type: Ready
                    status: Unknown
                    reason: NotObserved
                    message: No operator has seen this resource. If that lasts, check that one is running, with this kind's controller on, for this resource's shard.
                    lastTransitionTime: "1970-01-01T00:00:00Z"
          x-kubernetes-validations:
            - rule: self.metadata.name.matches('^[a-z0-9]([-a-z0-9]{0,28}[a-z0-9])?$')
              message: "metadata.name names the cluster: use at most 30 lower-case letters, digits and dashes"
            - rule: "!has(self.spec.install) || !has(self.spec.install.engine) || self.spec.install.engine != 'imported' || self.spec.state != 'absent'"
              message: "spec.state cannot be absent with install.engine imported: to stop managing the cluster, delete this resource"
            - rule: "!oldSelf.?status.?built.?engine.hasValue() || oldSelf.?status.?built.?engine.orValue('') != 'imported' || self.spec.?install.?engine.orValue('') in ['', oldSelf.?status.?built.?engine.orValue(''), oldSelf.spec.?install.?engine.orValue('')]"
              message: spec.install.engine cannot change from imported. Delete this resource, which leaves the cluster running, and create it again.
            - rule: "!oldSelf.?status.?built.?engine.hasValue() || self.spec.?install.?engine.orValue('') in ['', oldSelf.?status.?built.?engine.orValue(''), oldSelf.spec.?install.?engine.orValue('')]"
              message: "spec.install.engine is fixed once the cluster is built (see status.built.engine). To change it, first destroy the cluster: set spec.state to absent, and wait for the reason Destroyed."
            - rule: "!oldSelf.?status.?built.?baseDomain.hasValue() || self.spec.?install.?baseDomain.orValue('') in ['', oldSelf.?status.?built.?baseDomain.orValue(''), oldSelf.spec.?install.?baseDomain.orValue('')]"
              message: "spec.install.baseDomain is fixed once the cluster is built (see status.built.baseDomain). To change it, first destroy the cluster: set spec.state to absent, and wait for the reason Destroyed."
            - rule: "!oldSelf.?status.?built.?platform.hasValue() || oldSelf.?status.?built.?engine.orValue('') != 'hypershift' || self.spec.?install.?platform.orValue('') in ['', oldSelf.?status.?built.?platform.orValue(''), oldSelf.spec.?install.?platform.orValue('')]"
              message: "spec.install.platform is fixed once the cluster is built (see status.built.platform). To change it, first destroy the cluster: set spec.state to absent, and wait for the reason Destroyed."
            - rule: "!oldSelf.?status.?built.?__namespace__.hasValue() || oldSelf.?status.?built.?engine.orValue('') != 'hypershift' || self.spec.?install.?__namespace__.orValue('') in ['', oldSelf.?status.?built.?__namespace__.orValue(''), oldSelf.spec.?install.?__namespace__.orValue('')]"
              message: "spec.install.namespace is fixed once the cluster is built (see status.built.namespace). To change it, first destroy the cluster: set spec.state to absent, and wait for the reason Destroyed."
            - rule: "!oldSelf.?status.?built.?region.hasValue() || oldSelf.?status.?built.?engine.orValue('') != 'hive' || self.spec.?install.?hive.?platform.?aws.?region.orValue('') in ['', oldSelf.?status.?built.?region.orValue(''), oldSelf.spec.?install.?hive.?platform.?aws.?region.orValue('')]"
              message: "spec.install.hive.platform.aws.region is fixed once the cluster is built (see status.built.region). To change it, first destroy the cluster: set spec.state to absent, and wait for the reason Destroyed."
            - rule: "!oldSelf.?status.?built.?region.hasValue() || oldSelf.?status.?built.?engine.orValue('') != 'hive' || self.spec.?install.?hive.?platform.?gcp.?region.orValue('') in ['', oldSelf.?status.?built.?region.orValue(''), oldSelf.spec.?install.?hive.?platform.?gcp.?region.orValue('')]"
              message: "spec.install.hive.platform.gcp.region is fixed once the cluster is built (see status.built.region). To change it, first destroy the cluster: set spec.state to absent, and wait for the reason Destroyed."
            - rule: "!oldSelf.?status.?built.?region.hasValue() || oldSelf.?status.?built.?engine.orValue('') != 'hive' || self.spec.?install.?hive.?platform.?azure.?region.orValue('') in ['', oldSelf.?status.?built.?region.orValue(''), oldSelf.spec.?install.?hive.?platform.?azure.?region.orValue('')]"
              message: "spec.install.hive.platform.azure.region is fixed once the cluster is built (see status.built.region). To change it, first destroy the cluster: set spec.state to absent, and wait for the reason Destroyed."
            - rule: "!oldSelf.?status.?built.?platform.hasValue() || oldSelf.?status.?built.?engine.orValue('') != 'siteconfig' || self.spec.?install.?siteconfig.?templates.orValue('') in ['', oldSelf.?status.?built.?platform.orValue(''), oldSelf.spec.?install.?siteconfig.?templates.orValue('')]"
              message: "spec.install.siteconfig.templates is fixed once the cluster is built (see status.built.platform). To change it, first destroy the cluster: set spec.state to absent, and wait for the reason Destroyed."
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: lifecycleprofiles.fleetwright.io
  labels:
    app.kubernetes.io/name: fleetwright
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: fleetwright.io
  scope: Cluster
  names:
    kind: LifecycleProfile
    listKind: LifecycleProfileList
    plural: lifecycleprofiles
    singular: lifecycleprofile
    shortNames:
      - lcp
    categories:
      - fleetwright
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Engine
          type: string
          jsonPath: .spec.install.engine
        - name: Version
          type: string
          jsonPath: .spec.version
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          description: A layer of values that many ClusterLifecycles can share.
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: The values of this layer. A later profile's win over them, and a cluster's own over all.
              type: object
              properties:
                version:
                  description: The OpenShift release, as x.y.z. The cluster or one of its profiles must set it.
                  pattern: ^(0|[1-9][0-9]{0,8})[.](0|[1-9][0-9]{0,8})[.](0|[1-9][0-9]{0,8})(-((0|[1-9][0-9]{0,8})|[0-9]*[A-Za-z-][0-9A-Za-z-]*)([.]((0|[1-9][0-9]{0,8})|[0-9]*[A-Za-z-][0-9A-Za-z-]*))*)?$
                  maxLength: 100
                  type: string
                channel:
                  description: The update channel that must offer each upgrade. An empty one drops a profile's.
                  maxLength: 100
                  type: string
                deletionProtection:
                  description: While this is true on the cluster or on any of its profiles, no cluster, pool or host is removed, and a shrink or a stop needs an approval.
                  type: boolean
                labels:
                  type: object
                  additionalProperties:
                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                    maxLength: 63
                    type: string
                  description: Labels to keep on the ManagedCluster, the cluster set's included. One that leaves the spec is removed.
                  maxProperties: 128
                hibernation:
                  description: Stops the machines outside working hours, where the engine and the platform can.
                  type: object
                  properties:
                    windows:
                      description: When the cluster runs. It hibernates outside them. An empty list drops a profile's.
                      maxItems: 16
                      type: array
                      items:
                        description: A recurring period.
                        type: object
                        required:
                          - schedule
                          - duration
                        properties:
                          schedule:
                            description: "When it opens, as cron: minute, hour, day of month, month, day of week. One of the two days must be *. '0 22 * * 2#2' is a month's second Tuesday."
                            maxLength: 100
                            x-kubernetes-validations:
                              - rule: self.matches('^ *[-0-9*,/]+ +[-0-9*,/]+( +[-0-9A-Za-z*,/#]+){3} *$')
                                message: must be five cron fields, such as '0 22 * * 1-4'
                            type: string
                          duration:
                            maxLength: 32
                            x-kubernetes-validations:
                              - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1m') && duration(self) <= duration('744h')
                                message: must be a duration from 1m to 744h, written like 30s or 1h30m
                            description: How long it stays open.
                            type: string
                          timeZone:
                            description: "The IANA zone of the schedule, such as Europe/Berlin. Default: UTC."
                            minLength: 1
                            maxLength: 64
                            x-kubernetes-validations:
                              - rule: timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0
                                message: must be an IANA time zone, such as Europe/Berlin or UTC
                            type: string
                install:
                  description: "What to build. Layers merge in order: maps merge, lists replace."
                  type: object
                  properties:
                    engine:
                      type: string
                      enum:
                        - hypershift
                        - hive
                        - siteconfig
                        - imported
                      description: "What builds the cluster. Default: hypershift. Fixed once built."
                    credential:
                      description: A Secret with pullSecret, ssh-publickey and any cloud keys. Required, unless the cluster is adopted or imported. It is never changed or deleted.
                      type: object
                      properties:
                        namespace:
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          description: The Secret's namespace.
                          type: string
                        name:
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          description: The Secret's name.
                          type: string
                    baseDomain:
                      description: The DNS domain above the cluster. Required except on KubeVirt. Fixed once built.
                      maxLength: 253
                      type: string
                    releaseRepository:
                      description: "The release image is <repository>:<version>-<architecture>. Default: quay.io/openshift-release-dev/ocp-release. A built cluster keeps its image until spec.version changes."
                      maxLength: 253
                      type: string
                    architecture:
                      type: string
                      enum:
                        - multi
                        - x86_64
                        - aarch64
                        - ppc64le
                        - s390x
                      description: "The last part of the release image's tag. Default: multi."
                    releaseImages:
                      type: object
                      additionalProperties:
                        description: A whole image, by tag or digest.
                        maxLength: 512
                        type: string
                      description: The release image of each version. It wins over releaseRepository and architecture, and moves a hosted cluster that runs another image of that version.
                      maxProperties: 256
                    imageMirrors:
                      description: Where the nodes pull images that are named by digest. An empty list drops a profile's.
                      maxItems: 128
                      type: array
                      items:
                        description: The mirrors of one source.
                        type: object
                        required:
                          - source
                          - mirrors
                        properties:
                          source:
                            description: A registry or repository, without a scheme or a tag.
                            maxLength: 512
                            pattern: ^[A-Za-z0-9][-A-Za-z0-9.]*(:[0-9]+)?(/[-a-z0-9._]+)*$
                            type: string
                          mirrors:
                            description: Where to find its images, in the order to try.
                            minItems: 1
                            maxItems: 16
                            type: array
                            items:
                              description: A registry or repository.
                              maxLength: 512
                              pattern: ^[A-Za-z0-9][-A-Za-z0-9.]*(:[0-9]+)?(/[-a-z0-9._]+)*$
                              type: string
                    proxy:
                      description: The cluster-wide proxy. Empty values drop a profile's.
                      type: object
                      properties:
                        httpProxy:
                          description: The proxy for HTTP, as an http:// URL.
                          maxLength: 2048
                          type: string
                        httpsProxy:
                          description: The proxy for HTTPS, as an http:// or https:// URL.
                          maxLength: 2048
                          type: string
                        noProxy:
                          description: The domains, addresses and networks to reach directly, separated by commas.
                          maxLength: 8192
                          type: string
                    trustBundle:
                      description: CA certificates, as PEM, that the nodes trust, such as the mirror's and the proxy's. An empty one drops a profile's.
                      maxLength: 131072
                      type: string
                    manifests:
                      description: Objects to create before the cluster and delete after it. The ClusterRole fleetwright-manifests must grant their kinds.
                      maxItems: 100
                      type: array
                      items:
                        description: A whole object.
                        x-kubernetes-preserve-unknown-fields: true
                        type: object
                        required:
                          - apiVersion
                          - kind
                          - metadata
                        properties:
                          apiVersion:
                            description: The object's API version.
                            pattern: ^([a-z0-9.-]+/)?[a-z0-9]+$
                            type: string
                          kind:
                            description: The object's kind.
                            minLength: 1
                            type: string
                          metadata:
                            description: The object's metadata.
                            x-kubernetes-preserve-unknown-fields: true
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                description: The object's name.
                                pattern: ^[^/%]+$
                                maxLength: 253
                                type: string
                              namespace:
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                description: The object's namespace, if its kind has one.
                                type: string
                    postInstall:
                      description: A Job that applies a manifest to the new cluster, once. Ready waits for it.
                      type: object
                      properties:
                        manifestURLSecret:
                          description: The Secret that holds the manifest's URL. Required.
                          type: object
                          properties:
                            namespace:
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                              description: The Secret's namespace.
                              type: string
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The Secret's name.
                              type: string
                            key:
                              description: "The key that holds the URL. Default: url."
                              maxLength: 253
                              type: string
                        image:
                          description: "An image with sh, curl and kubectl. Default: the operator's --post-install-image."
                          maxLength: 512
                          type: string
                        allowPlainHTTP:
                          description: Fetch an http URL, whose token and manifest anyone on the way can read and change.
                          type: boolean
                    platform:
                      type: string
                      enum:
                        - KubeVirt
                        - Agent
                        - None
                        - AWS
                      description: "HyperShift: where the workers run. Required. Fixed once built."
                    namespace:
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      description: "HyperShift: the namespace of the HostedCluster. Default: clusters. Fixed once built."
                      type: string
                    agentNamespace:
                      description: "HyperShift: the namespace of the Agents. Required on Agent. Fixed once built."
                      maxLength: 63
                      type: string
                    services:
                      type: object
                      additionalProperties:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        description: A servicePublishingStrategy.
                      description: "HyperShift: how each service is published. Default: APIServer by LoadBalancer; OAuthServer, Konnectivity and Ignition by Route. Fixed once built."
                      maxProperties: 6
                    replaceNodesOnSSHKeyChange:
                      description: "HyperShift: give a built cluster the credential's new ssh-publickey, which replaces or reboots every node. By default the cluster keeps the key that it was built with."
                      type: boolean
                    hostedCluster:
                      description: "HyperShift: merged over the generated HostedCluster."
                      type: object
                      properties:
                        metadata:
                          description: Labels and annotations to add.
                          type: object
                          properties:
                            labels:
                              type: object
                              additionalProperties:
                                type: string
                              description: Labels to add.
                            annotations:
                              type: object
                              additionalProperties:
                                type: string
                              description: Annotations to add.
                        spec:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: Merged over the generated spec. Name a release image in install.releaseImages, not here.
                    nodePools:
                      type: object
                      additionalProperties:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        description: A NodePool spec, merged over the generated one, and a state.
                        properties:
                          state:
                            type: string
                            enum:
                              - present
                              - absent
                            description: "Only absent removes it and its nodes, unless spec.deletionProtection is true. Default: present."
                      description: "HyperShift: each entry makes the NodePool <cluster>-<key>, unless the cluster has one named <key>. Removing one deletes nothing."
                      maxProperties: 100
                    hive:
                      description: The keys of the hive engine.
                      type: object
                      properties:
                        platform:
                          description: Exactly one cloud, as in the installer's install-config.
                          x-kubernetes-validations:
                            - rule: "(has(self.aws) ? 1 : 0) + (has(self.gcp) ? 1 : 0) + (has(self.azure) ? 1 : 0) + (has(self.vsphere) ? 1 : 0) + (has(self.openstack) ? 1 : 0) <= 1"
                              message: must hold only one of aws, gcp, azure, vsphere and openstack
                          type: object
                          properties:
                            aws:
                              description: Amazon Web Services.
                              x-kubernetes-preserve-unknown-fields: true
                              type: object
                              properties:
                                region:
                                  description: The region. Required. Fixed once built.
                                  maxLength: 63
                                  type: string
                                credentialsAssumeRole:
                                  description: A role that Hive assumes, in place of the credential's AWS keys. Fixed once built.
                                  type: object
                                  properties:
                                    roleARN:
                                      description: The role. Required.
                                      maxLength: 2048
                                      type: string
                                    externalID:
                                      description: The external ID that the role's trust policy asks for.
                                      maxLength: 1224
                                      type: string
                            gcp:
                              description: Google Cloud.
                              x-kubernetes-preserve-unknown-fields: true
                              type: object
                              properties:
                                region:
                                  description: The region. Required. Fixed once built.
                                  maxLength: 63
                                  type: string
                                projectID:
                                  description: The project. Required. Fixed once built.
                                  maxLength: 253
                                  type: string
                            azure:
                              description: Microsoft Azure.
                              x-kubernetes-preserve-unknown-fields: true
                              type: object
                              properties:
                                region:
                                  description: The region. Required. Fixed once built.
                                  maxLength: 63
                                  type: string
                                baseDomainResourceGroupName:
                                  description: The resource group of the DNS zone. Required. Fixed once built.
                                  maxLength: 253
                                  type: string
                                cloudName:
                                  description: The Azure cloud, if not the public one. Fixed once built.
                                  maxLength: 253
                                  type: string
                            vsphere:
                              description: VMware vSphere. Logins come from the credential, never from here.
                              x-kubernetes-preserve-unknown-fields: true
                              type: object
                              properties:
                                vcenters:
                                  description: The vCenters, each with server and datacenters. Required without vCenter. Fixed once built.
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    description: An entry, as in the installer's install-config.
                                failureDomains:
                                  description: Where machines may run. Required with vcenters.
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    description: An entry, as in the installer's install-config.
                                vCenter:
                                  description: The one vCenter, for Hive's older form, with datacenter, defaultDatastore, cluster and network. Fixed once built.
                                  maxLength: 253
                                  type: string
                            openstack:
                              description: OpenStack.
                              x-kubernetes-preserve-unknown-fields: true
                              type: object
                              properties:
                                cloud:
                                  description: The entry of the credential's clouds.yaml. Required. Fixed once built.
                                  maxLength: 253
                                  type: string
                                externalNetwork:
                                  description: The network of the floating addresses. Required unless the machines have a subnet.
                                  maxLength: 253
                                  type: string
                        installConfig:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: The install-config, under the generated apiVersion, name, baseDomain and platform.
                        addons:
                          description: ACM's add-ons. One that is not named here is on in a new cluster, and is left as it is afterwards.
                          type: object
                          properties:
                            applicationManager:
                              description: Application subscriptions.
                              type: boolean
                            certPolicyController:
                              description: Certificate policies.
                              type: boolean
                            policyController:
                              description: Configuration policies.
                              type: boolean
                            searchCollector:
                              description: ACM's search.
                              type: boolean
                        clusterDeployment:
                          description: Merged over the generated ClusterDeployment.
                          type: object
                          properties:
                            metadata:
                              description: Labels and annotations to add.
                              type: object
                              properties:
                                labels:
                                  type: object
                                  additionalProperties:
                                    type: string
                                  description: Labels to add.
                                annotations:
                                  type: object
                                  additionalProperties:
                                    type: string
                                  description: Annotations to add.
                            spec:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              description: Merged over the generated spec. Name a release image in install.releaseImages, not here.
                        clusterImageSet:
                          description: Name the release through the ClusterImageSet lifecycle-<cluster>. For new clusters.
                          type: boolean
                        machinePool:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: Makes the MachinePool <cluster>-worker with a new cluster, then leaves it alone. Merged over the install-config's workers; {} takes those as they are.
                        machinePools:
                          type: object
                          additionalProperties:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: A MachinePool spec, and a state.
                            properties:
                              state:
                                type: string
                                enum:
                                  - present
                                  - absent
                                description: "Only absent removes it and its nodes, unless spec.deletionProtection is true. Default: present."
                          description: Each entry keeps the MachinePool <cluster>-<key> as declared. Its machines are the install-config's workers' unless it says otherwise. Removing an entry deletes nothing.
                          maxProperties: 100
                        untrustedCredential:
                          description: Refuse a cloud login that could make Hive run a program, read a file or use the hub's own identity. Set it when others than the hub's administrators write the credential.
                          type: boolean
                        generateSSHKey:
                          description: If the credential has no ssh-publickey, generate a pair once, into the Secret <cluster>-ssh-key.
                          type: boolean
                    siteconfig:
                      description: The keys of the siteconfig engine.
                      type: object
                      properties:
                        templates:
                          type: string
                          enum:
                            - ai
                            - ibi
                          description: The assisted installer (ai, the default) or the image-based one (ibi). Fixed once built.
                        templateNamespace:
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          description: "The namespace of the templates. Default: open-cluster-management. Fixed once built."
                          type: string
                        addons:
                          description: ACM's add-ons. One that is not named here is on in a new cluster, and is left as it is afterwards.
                          type: object
                          properties:
                            applicationManager:
                              description: Application subscriptions.
                              type: boolean
                            certPolicyController:
                              description: Certificate policies.
                              type: boolean
                            policyController:
                              description: Configuration policies.
                              type: boolean
                            searchCollector:
                              description: ACM's search.
                              type: boolean
                        bmcCredential:
                          description: A Secret with the username and password of the BMCs. Required unless each host has its own.
                          type: object
                          properties:
                            namespace:
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                              description: The Secret's namespace.
                              type: string
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The Secret's name.
                              type: string
                        clusterInstance:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: Fields of the ClusterInstance spec, under the generated ones.
                        nodes:
                          type: object
                          additionalProperties:
                            description: A node of the ClusterInstance, with any of its fields.
                            x-kubernetes-preserve-unknown-fields: true
                            type: object
                            properties:
                              bmcAddress:
                                description: The address of the host's management controller. Required.
                                maxLength: 2048
                                type: string
                              bootMACAddress:
                                description: The MAC address that the host boots from. Required.
                                pattern: ^[0-9a-fA-F]{2}(:[0-9a-fA-F]{2}){5}$
                                type: string
                              bmcCredential:
                                description: A Secret with this host's username and password, in place of the cluster's.
                                type: object
                                properties:
                                  namespace:
                                    maxLength: 63
                                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                    description: The Secret's namespace.
                                    type: string
                                  name:
                                    maxLength: 253
                                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                    description: The Secret's name.
                                    type: string
                              state:
                                type: string
                                enum:
                                  - present
                                  - absent
                                description: "Only absent removes it and its nodes, unless spec.deletionProtection is true. Default: present."
                              role:
                                type: string
                                enum:
                                  - master
                                  - worker
                                  - arbiter
                                description: "The host's role. Default: master."
                          description: The hosts, by host name. Removing one deletes nothing.
                          maxProperties: 1000
                upgrade:
                  description: "How a built cluster follows spec.version. Layers merge in order: maps merge, lists replace."
                  type: object
                  properties:
                    enabled:
                      description: "Whether spec.version moves a built cluster. Default: true for a hosted cluster, or when rollout is set, otherwise false."
                      type: boolean
                    rollout:
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      description: The FleetRollout that must admit each upgrade. While it does not exist, no upgrade starts.
                      type: string
                    method:
                      type: string
                      enum:
                        - Standard
                        - ImageBased
                      description: Standard, the default, asks the cluster-version operator. ImageBased boots a single node into a seed image, and can go back. An upgrade that has begun keeps its method.
                    imageBased:
                      description: What the method ImageBased needs.
                      type: object
                      properties:
                        seeds:
                          type: object
                          additionalProperties:
                            pattern: ^[A-Za-z0-9][-A-Za-z0-9_.:/@]*$
                            maxLength: 1000
                            type: string
                          description: The seed image of each version. spec.version needs one.
                          maxProperties: 100
                        pullSecret:
                          description: "A Secret with a .dockerconfigjson for the seed's registry, which is copied to the cluster. Default: the cluster's own pull secret."
                          type: object
                          required:
                            - namespace
                            - name
                          properties:
                            namespace:
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                              description: The Secret's namespace on the hub.
                              type: string
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The Secret's name.
                              type: string
                        backups:
                          description: ConfigMaps with the Velero Backups and Restores that carry objects across the reboot. A backup of the klusterlet is added unless they have one.
                          maxItems: 16
                          type: array
                          items:
                            description: A ConfigMap, which is copied to the cluster.
                            type: object
                            required:
                              - namespace
                              - name
                            properties:
                              namespace:
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                description: The ConfigMap's namespace on the hub.
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                description: The ConfigMap's name.
                                type: string
                        extraManifests:
                          description: ConfigMaps with manifests to apply after the reboot.
                          maxItems: 16
                          type: array
                          items:
                            description: A ConfigMap, which is copied to the cluster.
                            type: object
                            required:
                              - namespace
                              - name
                            properties:
                              namespace:
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                description: The ConfigMap's namespace on the hub.
                                type: string
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                description: The ConfigMap's name.
                                type: string
                        rollbackWindow:
                          maxLength: 32
                          x-kubernetes-validations:
                            - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('720h')
                              message: must be a duration from 1s to 720h, written like 30s or 1h30m
                          description: "How long the old system is kept after the upgrade. In that time, a failed check or after hook rolls the cluster back, and no further upgrade starts. Default: 24h."
                          type: string
                    acceptRisks:
                      description: The conditional-update risks to accept. Any other risk that applies holds the upgrade.
                      maxItems: 100
                      type: array
                      items:
                        description: A risk's name.
                        minLength: 1
                        maxLength: 256
                        type: string
                    acknowledge:
                      description: The admin gates to acknowledge, from the cluster's ConfigMap openshift-config-managed/admin-gates.
                      maxItems: 32
                      type: array
                      items:
                        description: A gate's exact key.
                        pattern: ^ack-[0-9]+[.][0-9]+-[A-Za-z0-9][-A-Za-z0-9_.]*$
                        maxLength: 253
                        type: string
                    checks:
                      description: What must be well before an upgrade starts, and stay well after it and through its soak.
                      type: object
                      properties:
                        enabled:
                          description: "Whether ClusterOperators, nodes and removed APIs are checked. Default: true."
                          type: boolean
                        alerts:
                          description: "Also checks the cluster's firing alerts. It needs cluster-proxy. Default: false."
                          type: boolean
                        disruptionBudgets:
                          description: "Also checks for PodDisruptionBudgets that block a drain. It needs cluster-proxy. Default: false."
                          type: boolean
                        accept:
                          description: The findings that neither hold nor fail an upgrade.
                          maxItems: 100
                          type: array
                          items:
                            description: A finding's name, such as ClusterOperatorDegraded/insights.
                            minLength: 1
                            maxLength: 400
                            type: string
                    controlPlaneOnly:
                      description: Worker pools, or NodePools, move once, after the last hop.
                      type: boolean
                    precache:
                      description: Pulling a release ahead of the window.
                      type: object
                      properties:
                        enabled:
                          description: Whether the nodes pull the next release before the upgrade may start. The hub reads the release's list of images from install.releaseRepository.
                          type: boolean
                        exclude:
                          description: The components of the release that are not pulled ahead.
                          maxItems: 200
                          type: array
                          items:
                            description: A component's name, as `oc adm release info` lists it. A * stands for any text.
                            pattern: ^[a-z0-9*][-a-z0-9.*]*$
                            maxLength: 128
                            type: string
                        extraImages:
                          description: Further images that every node pulls with the release.
                          maxItems: 200
                          type: array
                          items:
                            description: An image by digest, as host.example/namespace/name@sha256:DIGEST.
                            pattern: ^([a-zA-Z0-9-]+[.])+[a-zA-Z0-9-]+(:[0-9]{2,5})?/([a-zA-Z0-9_-]{1,61}/)?[a-zA-Z0-9_.-]+@sha256:[a-f0-9]{64}$
                            maxLength: 447
                            type: string
                        timeout:
                          maxLength: 32
                          x-kubernetes-validations:
                            - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('720h')
                              message: must be a duration from 1s to 720h, written like 30s or 1h30m
                          description: "How long one pull may take. Past it the pull stops, and later queues again. Default: 12h."
                          type: string
                    operators:
                      description: The OLM operators that move with the cluster. A change here is a release, and goes through the waves. Only an InstallPlan that leads to these versions is approved.
                      maxItems: 32
                      type: array
                      items:
                        description: One operator.
                        type: object
                        required:
                          - namespace
                          - subscription
                          - version
                        properties:
                          namespace:
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            description: The Subscription's namespace on the cluster.
                            type: string
                          subscription:
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            description: The Subscription's name. It must exist, and is never created.
                            type: string
                          channel:
                            description: "The channel that has the version. Default: the Subscription's own."
                            pattern: ^[A-Za-z0-9][-A-Za-z0-9_.]*$
                            maxLength: 253
                            type: string
                          version:
                            description: The whole name of the ClusterServiceVersion to run, such as ptp-operator.v4.20.0-202511040653.
                            maxLength: 253
                            x-kubernetes-validations:
                              - rule: self.matches('^[a-z][-a-z0-9.]*[.]v?[0-9]+[.][0-9]+[.][0-9]+(-[-a-z0-9.]*[a-z0-9])?$')
                                message: must be the whole name of a ClusterServiceVersion, such as ptp-operator.v4.20.0
                            type: string
                          order:
                            type: string
                            enum:
                              - BeforePlatform
                              - AfterPlatform
                            description: "Whether it moves before the first hop or after the last. Default: AfterPlatform."
                    pools:
                      description: "The MachineConfigPools to pause and wait for, where they cannot be found. Default: worker."
                      maxItems: 32
                      type: array
                      items:
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        description: A pool's name.
                        type: string
                    hooks:
                      description: Jobs on the hub that run once for each attempt to upgrade.
                      type: object
                      properties:
                        before:
                          description: They run in order before anything is asked of the cluster. If one fails, no upgrade starts.
                          maxItems: 8
                          x-kubernetes-validations:
                            - rule: self.all(hook, self.exists_one(other, other.name == hook.name))
                              message: each hook needs a name of its own
                          type: array
                          items:
                            description: One Job on the hub.
                            type: object
                            required:
                              - name
                              - image
                            properties:
                              name:
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                description: Names the hook in status and in its Job.
                                type: string
                              image:
                                description: The image to run. It runs as a user other than root, and may write only to /tmp.
                                pattern: ^\S+$
                                maxLength: 512
                                type: string
                              command:
                                description: "The program and its arguments. Default: the image's own."
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  description: One word.
                                  maxLength: 16384
                                  type: string
                              timeout:
                                maxLength: 32
                                x-kubernetes-validations:
                                  - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('24h')
                                    message: must be a duration from 1s to 24h, written like 30s or 1h30m
                                description: "How long it may take, with the start of its pod, before it fails. Default: 30m."
                                type: string
                              serviceAccountName:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                description: A ServiceAccount in the cluster's namespace on the hub. Without one, the pod has no token.
                                type: string
                              adminKubeconfig:
                                description: "Whether KUBECONFIG names the cluster's admin kubeconfig. Default: false."
                                type: boolean
                        after:
                          description: They run in order once the cluster has settled. If one fails, the cluster counts as failed.
                          maxItems: 8
                          x-kubernetes-validations:
                            - rule: self.all(hook, self.exists_one(other, other.name == hook.name))
                              message: each hook needs a name of its own
                          type: array
                          items:
                            description: One Job on the hub.
                            type: object
                            required:
                              - name
                              - image
                            properties:
                              name:
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                description: Names the hook in status and in its Job.
                                type: string
                              image:
                                description: The image to run. It runs as a user other than root, and may write only to /tmp.
                                pattern: ^\S+$
                                maxLength: 512
                                type: string
                              command:
                                description: "The program and its arguments. Default: the image's own."
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  description: One word.
                                  maxLength: 16384
                                  type: string
                              timeout:
                                maxLength: 32
                                x-kubernetes-validations:
                                  - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('24h')
                                    message: must be a duration from 1s to 24h, written like 30s or 1h30m
                                description: "How long it may take, with the start of its pod, before it fails. Default: 30m."
                                type: string
                              serviceAccountName:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                description: A ServiceAccount in the cluster's namespace on the hub. Without one, the pod has no token.
                                type: string
                              adminKubeconfig:
                                description: "Whether KUBECONFIG names the cluster's admin kubeconfig. Default: false."
                                type: boolean
                    timeout:
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('1440h')
                          message: must be a duration from 1s to 1440h, written like 30s or 1h30m
                      description: "How long the whole upgrade may take before it counts as failed. Default: 4h for each hop."
                      type: string
                    windows:
                      description: When an upgrade may start. Its rollout's windows must be open too.
                      maxItems: 16
                      type: array
                      items:
                        description: A recurring period.
                        type: object
                        required:
                          - schedule
                          - duration
                        properties:
                          schedule:
                            description: "When it opens, as cron: minute, hour, day of month, month, day of week. One of the two days must be *. '0 22 * * 2#2' is a month's second Tuesday."
                            maxLength: 100
                            x-kubernetes-validations:
                              - rule: self.matches('^ *[-0-9*,/]+ +[-0-9*,/]+( +[-0-9A-Za-z*,/#]+){3} *$')
                                message: must be five cron fields, such as '0 22 * * 1-4'
                            type: string
                          duration:
                            maxLength: 32
                            x-kubernetes-validations:
                              - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1m') && duration(self) <= duration('744h')
                                message: must be a duration from 1m to 744h, written like 30s or 1h30m
                            description: How long it stays open.
                            type: string
                          timeZone:
                            description: "The IANA zone of the schedule, such as Europe/Berlin. Default: UTC."
                            minLength: 1
                            maxLength: 64
                            x-kubernetes-validations:
                              - rule: timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0
                                message: must be an IANA time zone, such as Europe/Berlin or UTC
                            type: string
                    finishWithinWindow:
                      description: Start only if past upgrades say that it will end before a window shuts, the cluster's or its rollout's, or a freeze begins. With no past upgrade, a hop is allowed 2h.
                      type: boolean
                suspend:
                  description: While true, the operator does nothing for the clusters that use this profile.
                  type: boolean
            status:
              description: Whether clusters can use the profile.
              type: object
              properties:
                observedGeneration:
                  format: int64
                  description: The metadata.generation that this status describes.
                  type: integer
                lastHandledReconcileAt:
                  description: The last value of the fleetwright.io/reconcile-at annotation that was acted on.
                  type: string
                conditions:
                  description: Ready, Reconciling and Stalled as kstatus reads them, and the conditions of this kind.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  type: array
                  items:
                    description: One aspect of the state of the resource.
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    properties:
                      type:
                        description: What the condition is about, such as Ready.
                        type: string
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether it holds.
                      reason:
                        description: Why, as one word for programs.
                        type: string
                      message:
                        description: Why, and what to do, for people.
                        type: string
                      lastTransitionTime:
                        format: date-time
                        description: When the status last changed.
                        type: string
                      observedGeneration:
                        format: int64
                        description: The metadata.generation that this describes.
                        type: integer
              default:
                observedGeneration: -1
                conditions:
                  - type: Ready
                    status: Unknown
                    reason: NotObserved
                    message: No operator has seen this resource. If that lasts, check that one is running, with this kind's controller on, for this resource's shard.
                    lastTransitionTime: "1970-01-01T00:00:00Z"
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: fleetrollouts.fleetwright.io
  labels:
    app.kubernetes.io/name: fleetwright
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: fleetwright.io
  scope: Cluster
  names:
    kind: FleetRollout
    listKind: FleetRolloutList
    plural: fleetrollouts
    singular: fleetrollout
    shortNames:
      - flr
    categories:
      - fleetwright
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Members
          type: integer
          jsonPath: .status.members
        - name: Due
          type: integer
          jsonPath: .status.due
        - name: Upgrading
          type: integer
          jsonPath: .status.upgrading
        - name: Failed
          type: integer
          jsonPath: .status.failed
        - name: Wave
          type: string
          jsonPath: .status.wave
        - name: Next window
          type: string
          jsonPath: .status.nextWindow
          priority: 1
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          description: Admits the upgrades of the ClusterLifecycles that name it, wave by wave.
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: When each member may move to the version that it asks for.
              type: object
              required:
                - waves
              properties:
                waves:
                  description: The waves, in order. A member belongs to the first that selects it.
                  minItems: 1
                  maxItems: 32
                  x-kubernetes-validations:
                    - rule: self.all(wave, self.exists_one(other, other.name == wave.name))
                      message: must each have a name of their own
                    - rule: self.all(wave, has(wave.selector) || wave.name == self[size(self) - 1].name)
                      message: "must each have a selector, except the last: a wave without one leaves no member for those after it"
                  type: array
                  items:
                    description: A group of members that upgrade after those of the waves before it.
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        description: The wave's name.
                        type: string
                      selector:
                        type: object
                        properties:
                          matchLabels:
                            type: object
                            additionalProperties:
                              description: A label's value.
                              maxLength: 63
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              type: string
                            description: Labels that must have these values.
                            maxProperties: 32
                          matchExpressions:
                            description: Tests that must all pass.
                            maxItems: 32
                            type: array
                            items:
                              description: A test of one label.
                              x-kubernetes-validations:
                                - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                  message: In and NotIn need values, and Exists and DoesNotExist take none
                                  fieldPath: .values
                              type: object
                              required:
                                - key
                                - operator
                              properties:
                                key:
                                  description: The label's key.
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  type: string
                                operator:
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                  description: How the label is tested.
                                values:
                                  description: The values, for In and NotIn.
                                  maxItems: 256
                                  type: array
                                  items:
                                    description: A label's value.
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    type: string
                        description: Selects members by their ClusterLifecycle's own labels, over its merged spec.labels. Without it, the wave takes all that are left.
                      optional:
                        description: The wave may be empty. Otherwise an empty wave stalls the rollout.
                        type: boolean
                      maxConcurrent:
                        x-kubernetes-int-or-string: true
                        description: "How many members may upgrade at once: a number, or a percentage of the wave, rounded down but at least 1."
                        default: 1
                        maxLength: 16
                        x-kubernetes-validations:
                          - rule: "type(self) == string ? self.matches('^([1-9][0-9]?|100)%$') : self >= 1"
                            message: must be a whole number from 1, without quotes, or a percentage from 1% to 100%
                      maxPrecaching:
                        x-kubernetes-int-or-string: true
                        description: "How many members may pull a release ahead at once: a number, or a percentage of the wave. Default: maxConcurrent."
                        maxLength: 16
                        x-kubernetes-validations:
                          - rule: "type(self) == string ? self.matches('^([1-9][0-9]?|100)%$') : self >= 1"
                            message: must be a whole number from 1, without quotes, or a percentage from 1% to 100%
                      maxFailures:
                        x-kubernetes-int-or-string: true
                        description: "How many members may fail: a number, or a percentage rounded down. Past it, nothing starts in this or a later wave."
                        default: 0
                        maxLength: 16
                        x-kubernetes-validations:
                          - rule: "type(self) == string ? self.matches('^(0|[1-9][0-9]?|100)%$') : self >= 0"
                            message: must be a whole number from 0, without quotes, or a percentage from 0% to 100%
                      soak:
                        maxLength: 32
                        x-kubernetes-validations:
                          - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('0s') && duration(self) <= duration('2160h')
                            message: must be a duration from 0s to 2160h, written like 30s or 1h30m
                        description: How long the wave must have run the new release, healthy, before the next wave starts.
                        type: string
                      approval:
                        description: The wave starts a release only after `fleetwright rollout approve`.
                        type: boolean
                      windows:
                        description: When this wave's upgrades may start. The rollout's windows must be open too.
                        maxItems: 16
                        type: array
                        items:
                          description: A recurring period.
                          type: object
                          required:
                            - schedule
                            - duration
                          properties:
                            schedule:
                              description: "When it opens, as cron: minute, hour, day of month, month, day of week. One of the two days must be *. '0 22 * * 2#2' is a month's second Tuesday."
                              maxLength: 100
                              x-kubernetes-validations:
                                - rule: self.matches('^ *[-0-9*,/]+ +[-0-9*,/]+( +[-0-9A-Za-z*,/#]+){3} *$')
                                  message: must be five cron fields, such as '0 22 * * 1-4'
                              type: string
                            duration:
                              maxLength: 32
                              x-kubernetes-validations:
                                - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1m') && duration(self) <= duration('744h')
                                  message: must be a duration from 1m to 744h, written like 30s or 1h30m
                              description: How long it stays open.
                              type: string
                            timeZone:
                              description: "The IANA zone of the schedule, such as Europe/Berlin. Default: UTC."
                              minLength: 1
                              maxLength: 64
                              x-kubernetes-validations:
                                - rule: timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0
                                  message: must be an IANA time zone, such as Europe/Berlin or UTC
                              type: string
                      freezes:
                        description: This wave's own freezes.
                        maxItems: 32
                        type: array
                        items:
                          description: A period in which no upgrade starts.
                          x-kubernetes-validations:
                            - rule: timestamp(self.from) < timestamp(self.until)
                              message: must be later than from
                              fieldPath: .until
                          type: object
                          required:
                            - from
                            - until
                          properties:
                            from:
                              format: date-time
                              description: When it begins, such as 2027-12-20T00:00:00Z.
                              pattern: ^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])[Tt]([01][0-9]|2[0-3])(:[0-5][0-9]){2}([.][0-9]+)?([Zz]|[+-][0-9]{2}:[0-9]{2})$
                              type: string
                            until:
                              format: date-time
                              description: When it ends.
                              pattern: ^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])[Tt]([01][0-9]|2[0-3])(:[0-5][0-9]){2}([.][0-9]+)?([Zz]|[+-][0-9]{2}:[0-9]{2})$
                              type: string
                            reason:
                              description: Why, for the status.
                              maxLength: 100
                              type: string
                healthy:
                  description: A CEL expression over `cluster` and `managedCluster` that an upgraded member must satisfy, beside its Healthy condition.
                  maxLength: 4096
                  type: string
                windows:
                  description: "When an upgrade may start. One that is running finishes. Default: at any time."
                  maxItems: 16
                  type: array
                  items:
                    description: A recurring period.
                    type: object
                    required:
                      - schedule
                      - duration
                    properties:
                      schedule:
                        description: "When it opens, as cron: minute, hour, day of month, month, day of week. One of the two days must be *. '0 22 * * 2#2' is a month's second Tuesday."
                        maxLength: 100
                        x-kubernetes-validations:
                          - rule: self.matches('^ *[-0-9*,/]+ +[-0-9*,/]+( +[-0-9A-Za-z*,/#]+){3} *$')
                            message: must be five cron fields, such as '0 22 * * 1-4'
                        type: string
                      duration:
                        maxLength: 32
                        x-kubernetes-validations:
                          - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1m') && duration(self) <= duration('744h')
                            message: must be a duration from 1m to 744h, written like 30s or 1h30m
                        description: How long it stays open.
                        type: string
                      timeZone:
                        description: "The IANA zone of the schedule, such as Europe/Berlin. Default: UTC."
                        minLength: 1
                        maxLength: 64
                        x-kubernetes-validations:
                          - rule: timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0
                            message: must be an IANA time zone, such as Europe/Berlin or UTC
                        type: string
                freezes:
                  description: When no upgrade starts.
                  maxItems: 64
                  type: array
                  items:
                    description: A period in which no upgrade starts.
                    x-kubernetes-validations:
                      - rule: timestamp(self.from) < timestamp(self.until)
                        message: must be later than from
                        fieldPath: .until
                    type: object
                    required:
                      - from
                      - until
                    properties:
                      from:
                        format: date-time
                        description: When it begins, such as 2027-12-20T00:00:00Z.
                        pattern: ^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])[Tt]([01][0-9]|2[0-3])(:[0-5][0-9]){2}([.][0-9]+)?([Zz]|[+-][0-9]{2}:[0-9]{2})$
                        type: string
                      until:
                        format: date-time
                        description: When it ends.
                        pattern: ^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])[Tt]([01][0-9]|2[0-3])(:[0-5][0-9]){2}([.][0-9]+)?([Zz]|[+-][0-9]{2}:[0-9]{2})$
                        type: string
                      reason:
                        description: Why, for the status.
                        maxLength: 100
                        type: string
                suspend:
                  description: While true, no further upgrade starts. Those that are running finish.
                  type: boolean
            status:
              description: How far the fleet has come.
              type: object
              properties:
                observedGeneration:
                  format: int64
                  description: The metadata.generation that this status describes.
                  type: integer
                lastHandledReconcileAt:
                  description: The last value of the fleetwright.io/reconcile-at annotation that was acted on.
                  type: string
                conditions:
                  description: Ready, Reconciling and Stalled as kstatus reads them, and the conditions of this kind.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  type: array
                  items:
                    description: One aspect of the state of the resource.
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    properties:
                      type:
                        description: What the condition is about, such as Ready.
                        type: string
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether it holds.
                      reason:
                        description: Why, as one word for programs.
                        type: string
                      message:
                        description: Why, and what to do, for people.
                        type: string
                      lastTransitionTime:
                        format: date-time
                        description: When the status last changed.
                        type: string
                      observedGeneration:
                        format: int64
                        description: The metadata.generation that this describes.
                        type: integer
                members:
                  description: How many clusters name this rollout.
                  type: integer
                due:
                  description: How many of them have yet to reach their version.
                  type: integer
                current:
                  description: Members that run the version that they ask for.
                  type: integer
                upgrading:
                  description: Members that are admitted or moving.
                  type: integer
                waiting:
                  description: Members that wait for their turn, or for their own window.
                  type: integer
                failed:
                  description: Members whose upgrade is failing or timed out, or that are unhealthy on a release that others are due for.
                  type: integer
                held:
                  description: Members that something of their own holds, such as a risk or a pause.
                  type: integer
                offline:
                  description: Members that are due, but unreachable or hibernating.
                  type: integer
                suspended:
                  description: Members that are due, but suspended.
                  type: integer
                skipped:
                  description: Members that `fleetwright rollout skip` left out.
                  type: integer
                installing:
                  description: Members that are not built yet. They install at their version without an admission.
                  type: integer
                precaching:
                  description: Members that are pulling their release ahead.
                  type: integer
                precached:
                  description: Waiting members that have pulled their release.
                  type: integer
                wave:
                  description: The first wave that has members upgrading, waiting or failed.
                  type: string
                nextWindow:
                  format: date-time
                  description: When the rollout's windows and freezes next allow a start, if not now.
                  type: string
                waves:
                  description: The counts of each wave.
                  type: array
                  items:
                    description: One wave.
                    type: object
                    required:
                      - name
                      - members
                    properties:
                      name:
                        description: The wave's name.
                        type: string
                      members:
                        description: How many members it has.
                        type: integer
                      current:
                        description: Members that run the version that they ask for.
                        type: integer
                      upgrading:
                        description: Members that are admitted or moving.
                        type: integer
                      waiting:
                        description: Members that wait for their turn, or for their own window.
                        type: integer
                      failed:
                        description: Members whose upgrade is failing or timed out, or that are unhealthy on a release that others are due for.
                        type: integer
                      held:
                        description: Members that something of their own holds, such as a risk or a pause.
                        type: integer
                      offline:
                        description: Members that are due, but unreachable or hibernating.
                        type: integer
                      suspended:
                        description: Members that are due, but suspended.
                        type: integer
                      skipped:
                        description: Members that `fleetwright rollout skip` left out.
                        type: integer
                      installing:
                        description: Members that are not built yet. They install at their version without an admission.
                        type: integer
                      precaching:
                        description: Members that are pulling their release ahead.
                        type: integer
                      precached:
                        description: Waiting members that have pulled their release.
                        type: integer
                      unhealthy:
                        description: Members that are unhealthy on a release that others are due for, skipped or not.
                        type: integer
                      healedAt:
                        format: date-time
                        description: When one of those last recovered while they halted the rollout. The soak starts again then.
                        type: string
                      soakedThrough:
                        format: date-time
                        description: "From release 0.2.0: members that arrived by this time have passed their soak."
                        type: string
                holds:
                  description: What keeps members waiting. At most ten.
                  type: array
                  items:
                    description: Something that keeps waiting members from starting.
                    type: object
                    required:
                      - wave
                      - reason
                      - message
                    properties:
                      wave:
                        description: The first wave that it holds.
                        type: string
                      reason:
                        description: Why, as one word for programs.
                        type: string
                      message:
                        description: Why, and what to do.
                        type: string
                      until:
                        format: date-time
                        description: When time alone ends it.
                        type: string
                examples:
                  description: At most ten members in each state of interest.
                  type: array
                  items:
                    description: One member.
                    type: object
                    required:
                      - cluster
                      - state
                    properties:
                      cluster:
                        description: The member's name.
                        type: string
                      wave:
                        description: Its wave, if any selects it.
                        type: string
                      state:
                        type: string
                        enum:
                          - current
                          - upgrading
                          - waiting
                          - failed
                          - held
                          - offline
                          - suspended
                          - skipped
                          - installing
                        description: The count that it is part of.
                      reason:
                        description: Why, as one word for programs.
                        type: string
                      message:
                        description: The beginning of the member's own message.
                        type: string
                record:
                  description: What the rollout remembers. It is a copy from a Lease in the operator's namespace.
                  type: object
                  required:
                    - failures
                    - decisions
                  properties:
                    failures:
                      description: At most ten failures that count although no member shows them.
                      type: array
                      items:
                        description: One failure.
                        type: object
                        required:
                          - cluster
                          - wave
                          - version
                          - reason
                          - since
                        properties:
                          cluster:
                            description: The cluster's name.
                            type: string
                          clusterUID:
                            description: The UID of its engine's object. A cluster that is rebuilt does not heal it.
                            type: string
                          wave:
                            description: The wave whose budget it counts against.
                            type: string
                          version:
                            description: It counts while any member is due for this version.
                            type: string
                          reason:
                            description: Why, as one word for programs.
                            type: string
                          since:
                            format: date-time
                            description: When the rollout first saw it.
                            type: string
                    decisions:
                      description: What is in force although this object lacks the annotation.
                      type: array
                      items:
                        description: A pause, or one wave's approvals.
                        type: object
                        required:
                          - key
                          - value
                          - uid
                        properties:
                          key:
                            description: The annotation's key.
                            type: string
                          value:
                            description: The annotation's value.
                            type: string
                          uid:
                            description: The UID of the FleetRollout that had it.
                            type: string
                lastBatch:
                  description: The newest admissions, recorded before they are written, so that a successor can account for them.
                  type: object
                  required:
                    - writer
                    - clusters
                  properties:
                    writer:
                      description: The run of the controller that wrote it.
                      type: string
                    clusters:
                      description: The members that were about to be admitted.
                      type: array
                      items:
                        description: One admission.
                        type: object
                        required:
                          - name
                          - resourceVersion
                        properties:
                          name:
                            description: The member's name.
                            type: string
                          resourceVersion:
                            description: The version on which its admission is conditional.
                            type: string
              default:
                observedGeneration: -1
                conditions:
                  - type: Ready
                    status: Unknown
                    reason: NotObserved
                    message: No operator has seen this resource. If that lasts, check that one is running, with this kind's controller on, for this resource's shard.
                    lastTransitionTime: "1970-01-01T00:00:00Z"
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: containerloggatherings.fleetwright.io
  labels:
    app.kubernetes.io/name: fleetwright
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: fleetwright.io
  scope: Cluster
  names:
    kind: ContainerLogGathering
    listKind: ContainerLogGatheringList
    plural: containerloggatherings
    singular: containerloggathering
    shortNames:
      - clg
    categories:
      - fleetwright
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Gathered
          type: date
          jsonPath: .status.lastArchive.gatheredAt
        - name: Files
          type: integer
          jsonPath: .status.lastArchive.files
        - name: Errors
          type: integer
          jsonPath: .status.lastArchive.errors
        - name: Rules
          type: string
          jsonPath: .status.lastArchive.rulesVersion
        - name: Clusters
          type: integer
          jsonPath: .status.fleet.gathered
        - name: Archive
          type: string
          jsonPath: .status.lastArchive.path
          priority: 1
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          description: Gathers the lines that match a set of rules from the logs of the hub or of managed clusters into archives, on a schedule.
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: What to gather, how often, and where it goes.
              x-kubernetes-validations:
                - rule: has(self.remoteConfiguration) || (has(self.containerLogs) && size(self.containerLogs) > 0) || (has(self.nodeLogs) && size(self.nodeLogs) > 0) || (has(self.resources) && size(self.resources) > 0)
                  message: "there is nothing to gather: set containerLogs, nodeLogs, resources or remoteConfiguration"
                - rule: "!has(self.clusters) || !has(self.clusterVersion)"
                  message: "with clusters, each cluster's own version is used: remove clusterVersion"
                - rule: "!has(self.clusters) || !has(self.obfuscation) || !has(self.obfuscation.baseDomain)"
                  message: "with clusters, each cluster's own base domain is used: name further ones in obfuscation.domains"
              type: object
              properties:
                interval:
                  maxLength: 32
                  x-kubernetes-validations:
                    - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('10s') && duration(self) <= duration('720h')
                      message: must be a duration from 10s to 720h, written like 30s or 1h30m
                  description: The time between gatherings.
                  default: 2h
                  type: string
                containerLogs:
                  description: Your own rules, gathered beside the remote ones.
                  maxItems: 128
                  type: array
                  items:
                    description: Which lines to keep from which pods.
                    type: object
                    required:
                      - namespace
                      - podNameRegex
                      - messages
                    properties:
                      namespace:
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        description: Where the pods are. It must start with openshift- or kube-, or be in the operator's --log-namespaces.
                        type: string
                      podNameRegex:
                        description: An unanchored Go (RE2) regular expression. Every container of each matching pod is read.
                        maxLength: 2048
                        type: string
                      previous:
                        description: Reads the log of each container's previous run instead of the current one.
                        type: boolean
                      messages:
                        description: A line is kept when any of these matches anywhere in it, its timestamp included.
                        minItems: 1
                        maxItems: 256
                        type: array
                        items:
                          description: A Go (RE2) regular expression.
                          maxLength: 2048
                          type: string
                nodeLogs:
                  description: Rules for nodes' journals. They need the operator's --node-logs.
                  maxItems: 64
                  type: array
                  items:
                    description: Which lines to keep from which nodes' journals.
                    type: object
                    required:
                      - units
                      - messages
                    properties:
                      nodeNameRegex:
                        description: An unanchored Go (RE2) regular expression. By default every node is read.
                        maxLength: 2048
                        type: string
                      units:
                        description: The units to read, such as kubelet and crio.
                        minItems: 1
                        maxItems: 16
                        type: array
                        items:
                          description: A systemd unit.
                          maxLength: 128
                          pattern: ^[a-zA-Z0-9][a-zA-Z0-9_.@-]{0,127}$
                          type: string
                      messages:
                        description: A line is kept when any of these matches anywhere in it, its timestamp included.
                        minItems: 1
                        maxItems: 256
                        type: array
                        items:
                          description: A Go (RE2) regular expression.
                          maxLength: 2048
                          type: string
                resources:
                  description: Rules for objects.
                  maxItems: 64
                  type: array
                  items:
                    description: Which objects to keep. Their env values are masked.
                    x-kubernetes-validations:
                      - rule: "!(self.apiVersion == 'v1' && self.kind == 'Secret')"
                        message: Secrets are never gathered
                        fieldPath: .kind
                    type: object
                    required:
                      - apiVersion
                      - kind
                    properties:
                      apiVersion:
                        description: Such as apps/v1.
                        maxLength: 320
                        pattern: ^([a-z0-9][a-z0-9.-]{0,252}/)?v[a-z0-9]{1,32}$
                        type: string
                      kind:
                        description: Such as Deployment. Its resource must be in the operator's --log-resources.
                        maxLength: 63
                        pattern: ^[A-Z][A-Za-z0-9]{0,62}$
                        type: string
                      namespace:
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        description: Where the objects are, unless the kind is cluster-scoped. It must start with openshift- or kube-, or be in the operator's --log-namespaces.
                        type: string
                      nameRegex:
                        description: An unanchored Go (RE2) regular expression. By default every object is kept.
                        maxLength: 2048
                        type: string
                clusters:
                  description: Gathers from these managed clusters, into one archive each, and not from the hub.
                  type: object
                  required:
                    - selector
                  properties:
                    selector:
                      type: object
                      properties:
                        matchLabels:
                          type: object
                          additionalProperties:
                            description: A label's value.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            type: string
                          description: Labels that must have these values.
                          maxProperties: 32
                        matchExpressions:
                          description: Tests that must all pass.
                          maxItems: 32
                          type: array
                          items:
                            description: A test of one label.
                            x-kubernetes-validations:
                              - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                message: In and NotIn need values, and Exists and DoesNotExist take none
                                fieldPath: .values
                            type: object
                            required:
                              - key
                              - operator
                            properties:
                              key:
                                description: The label's key.
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                type: string
                              operator:
                                type: string
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                                description: How the label is tested.
                              values:
                                description: The values, for In and NotIn.
                                maxItems: 256
                                type: array
                                items:
                                  description: A label's value.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  type: string
                      description: Picks ManagedClusters by their labels. An empty one picks all.
                    access:
                      type: string
                      enum:
                        - ClusterProxy
                        - AdminKubeconfig
                      description: "How each is reached: through cluster-proxy with the read-only account that the fleet-log-access controller delivers, or directly with the admin kubeconfig that its ClusterLifecycle reports. Default: ClusterProxy."
                    concurrency:
                      description: "How many are read at once. One that is silent for a second gives up its turn. Default: 16."
                      minimum: 1
                      maximum: 64
                      type: integer
                    maxTotalSize:
                      maxLength: 16
                      x-kubernetes-validations:
                        - rule: self.matches('^[0-9]+([.][0-9]+)?([kMG]|[KMG]i)?$') && quantity(self).compareTo(quantity('64Ki')) >= 0 && quantity(self).compareTo(quantity('100Gi')) <= 0
                          message: must be a size from 64Ki to 100Gi, written like 8Mi
                      description: "The size of one gathering's archives together, before compression. Each cluster may fill an equal share, up to limits.maxArchiveSize. Default: 1Gi."
                      type: string
                remoteConfiguration:
                  description: Rules to download before each gathering.
                  x-kubernetes-validations:
                    - rule: "!self.url.startsWith('http://') || (has(self.allowPlainHttp) && self.allowPlainHttp) || self.url.matches('^http://(localhost|127([.][0-9]+){3}|[[]::1[]])(:[0-9]+)?([/?]|$)')"
                      message: "use https://, or set allowPlainHttp: true"
                      fieldPath: .url
                  type: object
                  required:
                    - url
                  properties:
                    url:
                      description: The rules document. %s stands for the cluster's version.
                      maxLength: 2048
                      x-kubernetes-validations:
                        - rule: self.matches('^https?://[^/?#@[:space:]]+([/?][^[:space:]]*)?$')
                          message: must be an https:// or http:// URL with no user name or password
                      type: string
                    tokenSecretRef:
                      description: A bearer token to send.
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          description: The name of a Secret in the operator's own namespace.
                          type: string
                        key:
                          description: "The key in that Secret. Default: token."
                          maxLength: 253
                          type: string
                    publicKeySecretRef:
                      description: A PEM public key. The document is used only if this verifies its signature, which is at the document's URL with .sig added.
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          description: The name of a Secret in the operator's own namespace.
                          type: string
                        key:
                          description: "The key in that Secret. Default: cosign.pub."
                          maxLength: 253
                          type: string
                    caSecretRef:
                      description: PEM certificates to trust instead of the system's authorities.
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          description: The name of a Secret in the operator's own namespace.
                          type: string
                        key:
                          description: "The key in that Secret. Default: ca.crt."
                          maxLength: 253
                          type: string
                    allowPlainHttp:
                      description: Permits an http:// URL that is not on loopback.
                      type: boolean
                clusterVersion:
                  description: The cluster's version, such as 4.16.3. By default OpenShift's, else the operator's RELEASE_VERSION, else the API server's.
                  maxLength: 64
                  pattern: ^[0-9A-Za-z][0-9A-Za-z.+_-]*$
                  type: string
                alerts:
                  description: Where firing alerts are read, for conditional rules.
                  x-kubernetes-validations:
                    - rule: "!self.url.startsWith('http://') || (has(self.allowPlainHttp) && self.allowPlainHttp) || self.url.matches('^http://(localhost|127([.][0-9]+){3}|[[]::1[]])(:[0-9]+)?([/?]|$)')"
                      message: "use https://, or set allowPlainHttp: true"
                      fieldPath: .url
                  type: object
                  required:
                    - url
                  properties:
                    url:
                      description: The base URL of Prometheus or Thanos Querier, without /api/v1.
                      maxLength: 2048
                      x-kubernetes-validations:
                        - rule: self.matches('^https?://[^/?#@[:space:]]+([/?][^[:space:]]*)?$')
                          message: must be an https:// or http:// URL with no user name or password
                      type: string
                    tokenSecretRef:
                      description: A bearer token to send.
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          description: The name of a Secret in the operator's own namespace.
                          type: string
                        key:
                          description: "The key in that Secret. Default: token."
                          maxLength: 253
                          type: string
                    caSecretRef:
                      description: PEM certificates to trust instead of the system's authorities.
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          description: The name of a Secret in the operator's own namespace.
                          type: string
                        key:
                          description: "The key in that Secret. Default: ca.crt."
                          maxLength: 253
                          type: string
                    allowPlainHttp:
                      description: Permits an http:// URL that is not on loopback.
                      type: boolean
                proxy:
                  description: For rules, alerts and uploads. It replaces the operator's HTTPS_PROXY, HTTP_PROXY and NO_PROXY.
                  type: object
                  properties:
                    httpProxy:
                      description: The proxy for http:// URLs.
                      maxLength: 2048
                      type: string
                    httpsProxy:
                      description: The proxy for https:// URLs.
                      maxLength: 2048
                      type: string
                    noProxy:
                      description: Hosts, domains and subnets to reach directly, with commas.
                      type: string
                obfuscation:
                  description: What to hide in the archive. By default, credentials alone.
                  type: object
                  properties:
                    networking:
                      description: Replaces IP addresses and the cluster's base domain throughout the archive.
                      type: boolean
                    baseDomain:
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      description: The cluster's base domain. By default, that of OpenShift's DNS configuration.
                      type: string
                    credentials:
                      description: Replaces what looks like a token, a key or a password. It is on unless this is false.
                      type: boolean
                    macAddresses:
                      description: Replaces MAC addresses.
                      type: boolean
                    domains:
                      description: Further domains to replace. The first becomes <DOMAIN_1>.
                      maxItems: 64
                      type: array
                      items:
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        description: A domain.
                        type: string
                    words:
                      description: Words to replace, in any case and also inside other words. The first becomes <WORD_1>.
                      maxItems: 256
                      type: array
                      items:
                        description: A word or a name.
                        minLength: 3
                        maxLength: 253
                        type: string
                    patterns:
                      description: What these match is replaced. The first distinct text becomes <HIDDEN_1>.
                      maxItems: 64
                      type: array
                      items:
                        description: A Go (RE2) regular expression.
                        maxLength: 2048
                        type: string
                limits:
                  description: Bounds on one gathering.
                  default: {}
                  type: object
                  properties:
                    maxAge:
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('6h')
                          message: must be a duration from 1s to 6h, written like 30s or 1h30m
                      description: Older lines are not read.
                      default: 6h
                      type: string
                    maxArchiveSize:
                      maxLength: 16
                      x-kubernetes-validations:
                        - rule: self.matches('^[0-9]+([.][0-9]+)?([kMG]|[KMG]i)?$') && quantity(self).compareTo(quantity('64Ki')) >= 0 && quantity(self).compareTo(quantity('24Mi')) <= 0
                          message: must be a size from 64Ki to 24Mi, written like 8Mi
                      description: The size of an archive before compression. When it is reached, the largest logs lose their oldest lines.
                      default: 8Mi
                      type: string
                    timeout:
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('5m')
                          message: must be a duration from 1s to 5m, written like 30s or 1h30m
                      description: A gathering ends after this long, keeping what it has.
                      default: 5m
                      type: string
                    idleTimeout:
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('5m')
                          message: must be a duration from 1s to 5m, written like 30s or 1h30m
                      description: A container's log is given up when it sends nothing for this long.
                      default: 30s
                      type: string
                upload:
                  description: Where each archive is sent. Without it, archives stay with the operator.
                  x-kubernetes-validations:
                    - rule: has(self.ingress) != has(self.s3)
                      message: set exactly one of ingress and s3
                  type: object
                  properties:
                    ingress:
                      description: An ingress of your own that takes the Insights Operator's uploads. Red Hat's accepts only the operators that it lists.
                      x-kubernetes-validations:
                        - rule: "!self.url.startsWith('http://') || (has(self.allowPlainHttp) && self.allowPlainHttp) || self.url.matches('^http://(localhost|127([.][0-9]+){3}|[[]::1[]])(:[0-9]+)?([/?]|$)')"
                          message: "use https://, or set allowPlainHttp: true"
                          fieldPath: .url
                      type: object
                      required:
                        - url
                        - tokenSecretRef
                      properties:
                        url:
                          description: Where each archive is posted.
                          maxLength: 2048
                          x-kubernetes-validations:
                            - rule: self.matches('^https?://[^/?#@[:space:]]+([/?][^[:space:]]*)?$')
                              message: must be an https:// or http:// URL with no user name or password
                          type: string
                        tokenSecretRef:
                          description: A bearer token to send.
                          type: object
                          required:
                            - name
                          properties:
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The name of a Secret in the operator's own namespace.
                              type: string
                            key:
                              description: "The key in that Secret. Default: token."
                              maxLength: 253
                              type: string
                        caSecretRef:
                          description: PEM certificates to trust instead of the system's authorities.
                          type: object
                          required:
                            - name
                          properties:
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The name of a Secret in the operator's own namespace.
                              type: string
                            key:
                              description: "The key in that Secret. Default: ca.crt."
                              maxLength: 253
                              type: string
                        allowPlainHttp:
                          description: Permits an http:// URL that is not on loopback.
                          type: boolean
                    s3:
                      description: An S3-compatible store.
                      x-kubernetes-validations:
                        - rule: "!self.url.startsWith('http://') || (has(self.allowPlainHttp) && self.allowPlainHttp) || self.url.matches('^http://(localhost|127([.][0-9]+){3}|[[]::1[]])(:[0-9]+)?([/?]|$)')"
                          message: "use https://, or set allowPlainHttp: true"
                          fieldPath: .url
                        - rule: has(self.credentialsSecretRef) != (has(self.webIdentity) && self.webIdentity)
                          message: "set either credentialsSecretRef or webIdentity: true"
                      type: object
                      required:
                        - url
                      properties:
                        url:
                          description: The bucket's URL, with any key prefix. Each archive's name is appended to it.
                          maxLength: 2048
                          x-kubernetes-validations:
                            - rule: self.matches('^https?://[^/?#@[:space:]]+([/?][^[:space:]]*)?$')
                              message: must be an https:// or http:// URL with no user name or password
                          type: string
                        region:
                          description: "The region that requests are signed for. Default: us-east-1."
                          pattern: ^[a-zA-Z0-9_-]{1,64}$
                          type: string
                        credentialsSecretRef:
                          description: Holds AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and, if needed, AWS_SESSION_TOKEN.
                          type: object
                          required:
                            - name
                          properties:
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The name of a Secret in the operator's own namespace.
                              type: string
                        webIdentity:
                          description: Logs in as the operator's pod, by its AWS_ROLE_ARN and AWS_WEB_IDENTITY_TOKEN_FILE.
                          type: boolean
                        caSecretRef:
                          description: PEM certificates to trust instead of the system's authorities.
                          type: object
                          required:
                            - name
                          properties:
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              description: The name of a Secret in the operator's own namespace.
                              type: string
                            key:
                              description: "The key in that Secret. Default: ca.crt."
                              maxLength: 253
                              type: string
                        allowPlainHttp:
                          description: Permits an http:// URL that is not on loopback.
                          type: boolean
                retention:
                  description: Which archives stay on disk. The oldest go first, and those of the newest gathering always stay.
                  default: {}
                  type: object
                  properties:
                    maxArchives:
                      description: How many gatherings' archives to keep.
                      default: 5
                      minimum: 1
                      maximum: 1000
                      type: integer
                    maxTotalSize:
                      maxLength: 16
                      x-kubernetes-validations:
                        - rule: self.matches('^[0-9]+([.][0-9]+)?([kMG]|[KMG]i)?$') && quantity(self).compareTo(quantity('1Ki')) >= 0 && quantity(self).compareTo(quantity('100Gi')) <= 0
                          message: must be a size from 1Ki to 100Gi, written like 8Mi
                      description: Their size on disk together.
                      default: 100Mi
                      type: string
                suspend:
                  description: While true, the operator does nothing for this resource.
                  type: boolean
            status:
              description: The newest gathering and upload.
              type: object
              properties:
                observedGeneration:
                  format: int64
                  description: The metadata.generation that this status describes.
                  type: integer
                lastHandledReconcileAt:
                  description: The last value of the fleetwright.io/reconcile-at annotation that was acted on.
                  type: string
                conditions:
                  description: Ready, Reconciling and Stalled as kstatus reads them, and the conditions of this kind.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  type: array
                  items:
                    description: One aspect of the state of the resource.
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    properties:
                      type:
                        description: What the condition is about, such as Ready.
                        type: string
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether it holds.
                      reason:
                        description: Why, as one word for programs.
                        type: string
                      message:
                        description: Why, and what to do, for people.
                        type: string
                      lastTransitionTime:
                        format: date-time
                        description: When the status last changed.
                        type: string
                      observedGeneration:
                        format: int64
                        description: The metadata.generation that this describes.
                        type: integer
                lastArchive:
                  description: The newest archive. Download it with `fleetwright archive NAME`.
                  type: object
                  required:
                    - path
                    - gatheredAt
                    - sizeBytes
                    - sha256
                    - files
                    - cuts
                    - errors
                    - specDigest
                  properties:
                    path:
                      description: Its file, under the operator's --archive-dir.
                      type: string
                    gatheredAt:
                      format: date-time
                      description: When its gathering began.
                      type: string
                    sizeBytes:
                      format: int64
                      description: Its size on disk.
                      type: integer
                    sha256:
                      description: Its checksum.
                      type: string
                    files:
                      format: int64
                      description: How many gathered files it holds, without the metadata.
                      type: integer
                    cuts:
                      format: int64
                      description: How many files lost lines, or were left out, because it was full.
                      type: integer
                    errors:
                      format: int64
                      description: How many errors its insights-operator/gathers.json records.
                      type: integer
                    firstError:
                      description: The first of those errors.
                      type: string
                    rulesVersion:
                      description: The version of the rules document that was used.
                      type: string
                    specDigest:
                      description: Identifies the settings it was gathered with. A change starts a gathering.
                      type: string
                    servedBy:
                      description: The replica that holds it. Absent once it was uploaded and its volume is gone.
                      type: object
                      required:
                        - namespace
                        - pod
                        - port
                      properties:
                        namespace:
                          description: The operator's namespace.
                          type: string
                        pod:
                          description: The replica's pod.
                          type: string
                        port:
                          description: Its metrics port.
                          type: integer
                fleet:
                  description: The newest gathering from spec.clusters. List its archives with `fleetwright archive NAME --list`.
                  type: object
                  required:
                    - gatheredAt
                    - selected
                    - gathered
                    - matched
                    - withErrors
                    - offline
                    - failed
                    - sizeBytes
                    - specDigest
                  properties:
                    gatheredAt:
                      format: date-time
                      description: When it began.
                      type: string
                    selected:
                      format: int64
                      description: How many ManagedClusters the selector picked.
                      type: integer
                    gathered:
                      format: int64
                      description: How many of them have an archive.
                      type: integer
                    matched:
                      format: int64
                      description: How many of those archives hold anything that a rule asked for.
                      type: integer
                    withErrors:
                      format: int64
                      description: How many of those archives record an error.
                      type: integer
                    withCuts:
                      format: int64
                      description: How many of those archives lost lines or files, because they were full.
                      type: integer
                    offline:
                      format: int64
                      description: How many clusters were not asked, because the hub says that they are not available.
                      type: integer
                    failed:
                      format: int64
                      description: How many clusters were asked and could not be read.
                      type: integer
                    sizeBytes:
                      format: int64
                      description: The archives' size on disk.
                      type: integer
                    examples:
                      description: At most 10 of the clusters that failed, had errors or were offline. The operator's log has all.
                      type: array
                      items:
                        description: What went wrong with one cluster.
                        type: object
                        required:
                          - cluster
                          - message
                        properties:
                          cluster:
                            description: The ManagedCluster.
                            type: string
                          message:
                            description: Why it was not read, or its first error.
                            type: string
                    uploadedTo:
                      description: Where its archives went, once all are uploaded.
                      type: string
                    specDigest:
                      description: Identifies the settings it was gathered with. A change starts a gathering.
                      type: string
                    servedBy:
                      description: The replica that holds it. Absent once it was uploaded and its volume is gone.
                      type: object
                      required:
                        - namespace
                        - pod
                        - port
                      properties:
                        namespace:
                          description: The operator's namespace.
                          type: string
                        pod:
                          description: The replica's pod.
                          type: string
                        port:
                          description: Its metrics port.
                          type: integer
                lastUpload:
                  description: The newest upload that succeeded.
                  type: object
                  required:
                    - archive
                    - url
                    - uploadedAt
                  properties:
                    archive:
                      description: The archive's file name.
                      type: string
                    url:
                      description: Where it went.
                      type: string
                    uploadedAt:
                      format: date-time
                      description: When it was accepted.
                      type: string
                    requestId:
                      description: The receiver's identifier for the upload.
                      type: string
                nextGatheringAt:
                  format: date-time
                  description: When the next gathering is due.
                  type: string
                rules:
                  description: "What each rule found in the newest gathering: the first 500. The archive lists all."
                  type: array
                  items:
                    description: What one rule found.
                    type: object
                    required:
                      - name
                      - selects
                      - containers
                      - lines
                      - bytes
                    properties:
                      name:
                        description: Its place in the spec or the rules document, such as spec.containerLogs[0].
                        type: string
                      selects:
                        description: Its namespace and pod pattern, its nodes and units, its kind, or its conditions.
                        type: string
                      triggered:
                        description: Whether a conditional rule's conditions held.
                        type: boolean
                      containers:
                        format: int64
                        description: How many logs were read for it, or how many objects it kept.
                        type: integer
                      lines:
                        format: int64
                        description: How many lines it matched, before any cut.
                        type: integer
                      bytes:
                        format: int64
                        description: The size of what it gathered, before any cut.
                        type: integer
              default:
                observedGeneration: -1
                conditions:
                  - type: Ready
                    status: Unknown
                    reason: NotObserved
                    message: No operator has seen this resource. If that lasts, check that one is running, with this kind's controller on, for this resource's shard.
                    lastTransitionTime: "1970-01-01T00:00:00Z"
          x-kubernetes-validations:
            - rule: size(self.metadata.name) <= 63
              message: metadata.name must be at most 63 characters
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: egeriaplatforms.fleetwright.io
  labels:
    app.kubernetes.io/name: fleetwright
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: fleetwright.io
  scope: Namespaced
  names:
    kind: EgeriaPlatform
    listKind: EgeriaPlatformList
    plural: egeriaplatforms
    singular: egeriaplatform
    shortNames:
      - egp
    categories:
      - fleetwright
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
        scale:
          specReplicasPath: .spec.replicas
          statusReplicasPath: .status.replicas
          labelSelectorPath: .status.selector
      additionalPrinterColumns:
        - name: Desired
          type: integer
          jsonPath: .spec.replicas
        - name: Available
          type: integer
          jsonPath: .status.readyReplicas
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          description: Runs an Egeria OMAG Server Platform, with its servers configured from ConfigMaps and Secrets.
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: The platform, and the servers that it hosts.
              type: object
              properties:
                suspend:
                  description: While true, the operator does nothing for this resource.
                  type: boolean
                replicas:
                  minimum: 0
                  maximum: 1000
                  default: 1
                  description: How many platform pods run.
                  type: integer
                image:
                  maxLength: 512
                  pattern: ^\S+$
                  description: The platform's image. By default the operator's --egeria-image, which is Egeria 6 for a new platform.
                  type: string
                utilImage:
                  maxLength: 512
                  pattern: ^\S+$
                  description: The init containers' image, with sh, and curl and sha256sum for libraries. By default the platform's.
                  type: string
                imagePullSecrets:
                  maxItems: 16
                  description: For pulling these images.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  type: array
                  items:
                    description: A pull Secret.
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        description: Its name, in this namespace.
                        type: string
                runAsUser:
                  minimum: 1
                  description: "Pods never run as root: set this for an image with no numeric user."
                  type: integer
                servers:
                  maxItems: 100
                  description: Where the servers' documents are, in starting order.
                  type: array
                  items:
                    description: Each key is a server's name, and its value that server's JSON configuration document.
                    x-kubernetes-validations:
                      - rule: has(self.configMapRef) != has(self.secretRef)
                        message: set exactly one of configMapRef and secretRef
                    type: object
                    properties:
                      configMapRef:
                        description: A ConfigMap of server documents.
                        type: object
                        required:
                          - name
                        properties:
                          name:
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            description: Its name, in this namespace.
                            type: string
                      secretRef:
                        description: A Secret of server documents, for those that hold passwords.
                        type: object
                        required:
                          - name
                        properties:
                          name:
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            description: Its name, in this namespace.
                            type: string
                autostart:
                  default: true
                  description: Whether the platform starts every server as it starts.
                  type: boolean
                logLevel:
                  type: string
                  enum:
                    - "OFF"
                    - ERROR
                    - WARN
                    - INFO
                    - DEBUG
                    - TRACE
                  default: "OFF"
                  description: The root logging level. In YAML, put "OFF" in quotes.
                libraries:
                  maxItems: 100
                  description: Connectors and other libraries that each pod downloads before it starts.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - filename
                  type: array
                  items:
                    description: A file for the class path.
                    type: object
                    required:
                      - url
                      - filename
                    properties:
                      url:
                        maxLength: 2048
                        pattern: ^https?://\S+$
                        description: Where to download it from. An http:// URL needs sha256.
                        type: string
                      filename:
                        maxLength: 255
                        pattern: ^[A-Za-z0-9_][-A-Za-z0-9_.+]*$
                        description: Its name in /deployments/extralibs.
                        type: string
                      sha256:
                        pattern: ^[0-9a-fA-F]{64}$
                        description: A download with another checksum stops the pod.
                        type: string
                env:
                  maxItems: 64
                  description: Variables for the platform container, which override Egeria's application.properties.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  type: array
                  items:
                    description: An environment variable.
                    x-kubernetes-validations:
                      - rule: has(self.value) != has(self.valueFrom)
                        message: set exactly one of value and valueFrom
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        maxLength: 253
                        pattern: ^[A-Za-z_][-A-Za-z0-9_.]*$
                        description: Its name. Spring reads STRICT_SSL as the property strict.ssl.
                        x-kubernetes-validations:
                          - rule: "!self.matches('(?i)^(startup.server.list|logging.level.root|server.port|management.(server|endpoints.web|endpoint.health.probes)[._].*)$')"
                            message: "the operator sets this variable: use autostart or logLevel; the port and the probes cannot change"
                        type: string
                      value:
                        maxLength: 32768
                        description: Its value.
                        type: string
                      valueFrom:
                        description: Where its value is.
                        type: object
                        required:
                          - secretKeyRef
                        properties:
                          secretKeyRef:
                            description: A key of a Secret. A new value restarts the platform.
                            type: object
                            required:
                              - name
                              - key
                            properties:
                              name:
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                description: Its name, in this namespace.
                                type: string
                              key:
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                description: The key.
                                type: string
                credentials:
                  type: string
                  enum:
                    - Generated
                    - Samples
                  description: "The users and the TLS key, unless usersSecretRef or tlsSecretRef names them. A new platform has Generated: its own, in the Secret <name>-generated. Samples are the image's, which Egeria publishes."
                usersSecretRef:
                  description: A Secret with users.omsecrets, an Egeria secrets store whose collection userDirectory has the users.
                  type: object
                  required:
                    - name
                  properties:
                    name:
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      description: Its name, in this namespace.
                      type: string
                tlsSecretRef:
                  description: A Secret with keystore.p12 and truststore.p12, and optionally keystore-password, truststore-password and key-alias.
                  type: object
                  required:
                    - name
                  properties:
                    name:
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      description: Its name, in this namespace.
                      type: string
                probeUser:
                  minLength: 1
                  maxLength: 253
                  default: garygeeke
                  description: The user that the liveness probe of an old image asks as. The default is the admin of Egeria's samples.
                  type: string
                resources:
                  description: For the platform container.
                  type: object
                  properties:
                    requests:
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([KMGTP]i|[mkMGTP])?$
                      description: What the scheduler reserves.
                    limits:
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([KMGTP]i|[mkMGTP])?$
                      description: What the container may not exceed.
            status:
              description: What is running.
              type: object
              properties:
                observedGeneration:
                  format: int64
                  description: The metadata.generation that this status describes.
                  type: integer
                lastHandledReconcileAt:
                  description: The last value of the fleetwright.io/reconcile-at annotation that was acted on.
                  type: string
                conditions:
                  description: Ready, Reconciling and Stalled as kstatus reads them, and the conditions of this kind.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  type: array
                  items:
                    description: One aspect of the state of the resource.
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    properties:
                      type:
                        description: What the condition is about, such as Ready.
                        type: string
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether it holds.
                      reason:
                        description: Why, as one word for programs.
                        type: string
                      message:
                        description: Why, and what to do, for people.
                        type: string
                      lastTransitionTime:
                        format: date-time
                        description: When the status last changed.
                        type: string
                      observedGeneration:
                        format: int64
                        description: The metadata.generation that this describes.
                        type: integer
                replicas:
                  description: How many pods exist.
                  type: integer
                readyReplicas:
                  description: How many pods have started their servers.
                  type: integer
                selector:
                  description: The pods' label selector, for autoscalers.
                  type: string
                servers:
                  description: The servers whose documents were last applied.
                  type: array
                  items:
                    type: string
                image:
                  description: The image that was last applied.
                  type: string
                credentials:
                  type: string
                  enum:
                    - Generated
                    - Samples
                    - Inherited
                  description: The credentials that were last applied. Inherited means the image's own, which an earlier release started the platform on.
                url:
                  description: The platform's address inside the cluster.
                  type: string
              default:
                observedGeneration: -1
                conditions:
                  - type: Ready
                    status: Unknown
                    reason: NotObserved
                    message: "No operator has seen this resource. The egeria controller is off by default: grant its rights, and add it to FLEETWRIGHT_CONTROLLERS."
                    lastTransitionTime: "1970-01-01T00:00:00Z"
          x-kubernetes-validations:
            - rule: self.metadata.name.matches('^[a-z]([-a-z0-9]{0,50}[a-z0-9])?$')
              message: "metadata.name also names a Service: use at most 52 lower-case letters, digits and dashes, a letter first"
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: fleethistories.fleetwright.io
  labels:
    app.kubernetes.io/name: fleetwright
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: fleetwright.io
  scope: Cluster
  names:
    kind: FleetHistory
    listKind: FleetHistoryList
    plural: fleethistories
    singular: fleethistory
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Rollout
          type: string
          jsonPath: .spec.rollout
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: One page of what `fleetwright rollout history` shows. Only the operator writes it.
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: The entries. They are not in a status, because backups leave that out.
              type: object
              required:
                - sequence
                - upgrades
                - decisions
                - snapshots
              properties:
                rollout:
                  description: The FleetRollout. Absent for a cluster that has none.
                  type: string
                sequence:
                  description: Of two entries with one id, that of the higher sequence counts.
                  type: integer
                upgrades:
                  description: Attempts to upgrade a cluster.
                  type: array
                  items:
                    description: One attempt, copied from a cluster's status.upgrade.recent.
                    type: object
                    required:
                      - cluster
                      - id
                      - from
                      - to
                      - requestedAt
                      - changedAt
                    properties:
                      cluster:
                        description: The cluster's name.
                        type: string
                      id:
                        description: Tells this attempt from the cluster's others.
                        type: string
                      rollout:
                        description: The FleetRollout that the cluster belonged to.
                        type: string
                      wave:
                        description: The wave that admitted it.
                        type: string
                      from:
                        description: The version that the cluster ran before.
                        type: string
                      to:
                        description: The version that it was to reach.
                        type: string
                      hops:
                        description: How many hops its path had. Absent unless it was seen from its beginning.
                        type: integer
                      isFound:
                        description: "It was found under way: someone else began it, or the status was lost."
                        type: boolean
                      requestedAt:
                        format: date-time
                        description: When it was decided.
                        type: string
                      startedAt:
                        format: date-time
                        description: When the cluster was first seen to move.
                        type: string
                      endedAt:
                        format: date-time
                        description: When it ended. One that has failed or timed out may still be running.
                        type: string
                      changedAt:
                        format: date-time
                        description: When this record last changed.
                        type: string
                      outcome:
                        type: string
                        enum:
                          - Succeeded
                          - Failed
                          - TimedOut
                          - Withdrawn
                          - RolledBack
                        description: What has become of it. Absent while it goes well.
                      reason:
                        description: Why it did not succeed, or what it recovered from.
                        type: string
                      message:
                        description: The beginning of that reason's message.
                        type: string
                      isLost:
                        description: The cluster, or its status, went before the end of the attempt was seen.
                        type: boolean
                decisions:
                  description: What people decided.
                  type: array
                  items:
                    description: One decision.
                    type: object
                    required:
                      - id
                      - at
                      - action
                    properties:
                      id:
                        description: Tells this decision from every other.
                        type: string
                      at:
                        format: date-time
                        description: When it was made, or first seen.
                        type: string
                      user:
                        description: Who signed it. Absent if nobody did.
                        type: string
                      action:
                        description: What was decided, such as approve, pause or skip.
                        type: string
                      wave:
                        description: The wave that it is about.
                        type: string
                      clusters:
                        description: The clusters that it is about.
                        type: array
                        items:
                          type: string
                      version:
                        description: The releases that it is about, separated by commas.
                        type: string
                snapshots:
                  description: What the operator needs to tell a new decision from an old one.
                  type: array
                  items:
                    description: What one object last had. A difference from it is a new decision.
                    type: object
                    required:
                      - id
                      - revision
                      - at
                      - annotations
                    properties:
                      id:
                        description: The cluster's name, or empty for the FleetRollout.
                        type: string
                      revision:
                        description: How often its annotations have changed.
                        type: integer
                      at:
                        format: date-time
                        description: When they last did.
                        type: string
                      annotations:
                        description: The annotations that hold decisions and signatures.
                        type: array
                        items:
                          description: One annotation.
                          type: object
                          required:
                            - key
                            - value
                            - uid
                          properties:
                            key:
                              description: The annotation's key.
                              type: string
                            value:
                              description: The annotation's value.
                              type: string
                            uid:
                              description: The UID of the object that had it.
                              type: string
