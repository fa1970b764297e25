# Made by `npm run generate`. Do not edit.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: fleetwright.v0.3.0
  labels:
    operatorframework.io/arch.amd64: supported
    operatorframework.io/arch.arm64: supported
    operatorframework.io/os.linux: supported
  annotations:
    alm-examples: "[{\"apiVersion\":\"fleetwright.io/v1alpha1\",\"kind\":\"Sentinel\",\"metadata\":{\"name\":\"teams-unhealthy-clusters\"},\"spec\":{\"kubernetes\":{\"apiVersion\":\"fleetwright.io/v1alpha1\",\"kind\":\"ClusterLifecycle\",\"serviceAccountName\":\"fleet-reader\"},\"trigger\":\"Change\",\"holdFor\":\"5m\",\"messageDecision\":{\"params\":[{\"name\":\"is_rebooting\",\"expr\":\"has(resource.status) && has(resource.status.upgrade) && resource.status.upgrade.state == \\\"Upgrading\\\" && condition(\\\"Healthy\\\").reason in [\\\"Unreachable\\\", \\\"NodesMissing\\\"]\"}],\"result\":\"condition(\\\"Healthy\\\").status == \\\"False\\\" && condition(\\\"Healthy\\\").reason != \\\"Hibernating\\\" && !is_rebooting\"},\"messageData\":{\"name\":\"resource.metadata.name\",\"message\":\"condition(\\\"Healthy\\\").message\"},\"group\":{\"by\":\"condition(\\\"Healthy\\\").reason\",\"wait\":\"1m\",\"maxItems\":10,\"messageData\":{\"type\":\"\\\"message\\\"\",\"attachments\":\"[{\\\"contentType\\\": \\\"application/vnd.microsoft.card.adaptive\\\", \\\"contentUrl\\\": null, \\\"content\\\": { \\\"$schema\\\": \\\"http://adaptivecards.io/schemas/adaptive-card.json\\\", \\\"type\\\": \\\"AdaptiveCard\\\", \\\"version\\\": \\\"1.2\\\", \\\"body\\\": [{\\\"type\\\": \\\"RichTextBlock\\\", \\\"inlines\\\": [{\\\"type\\\": \\\"TextRun\\\", \\\"weight\\\": \\\"bolder\\\", \\\"text\\\": cardText(string(count) + (count == 1 ? \\\" cluster is\\\" : \\\" clusters are\\\") + \\\" unhealthy: \\\" + key)}]}] + (items.map(item, item.name + \\\": \\\" + item.message) + (more > 0 ? [\\\"and \\\" + string(more) + \\\" more: fleetwright status --by-cause\\\"] : [])) .map(line, {\\\"type\\\": \\\"RichTextBlock\\\", \\\"inlines\\\": [{\\\"type\\\": \\\"TextRun\\\", \\\"text\\\": cardText(line)}]})}}]\"}},\"broker\":{\"http\":{\"urlSecretRef\":{\"name\":\"teams\",\"key\":\"url\"},\"mode\":\"binary\"}}}},{\"apiVersion\":\"fleetwright.io/v1alpha1\",\"kind\":\"ClusterLifecycle\",\"metadata\":{\"name\":\"shop-prod\"},\"spec\":{\"profiles\":[\"aws\"],\"state\":\"present\",\"version\":\"4.20.8\",\"install\":{\"baseDomain\":\"aws.example.com\",\"hive\":{\"platform\":{\"aws\":{\"region\":\"us-east-2\"}}}}}},{\"apiVersion\":\"fleetwright.io/v1alpha1\",\"kind\":\"LifecycleProfile\",\"metadata\":{\"name\":\"aws\"},\"spec\":{\"install\":{\"engine\":\"hive\",\"credential\":{\"namespace\":\"hive-credentials\",\"name\":\"aws\"},\"hive\":{\"installConfig\":{\"controlPlane\":{\"name\":\"master\",\"replicas\":3},\"compute\":[{\"name\":\"worker\",\"replicas\":3}]}}}}},{\"apiVersion\":\"fleetwright.io/v1alpha1\",\"kind\":\"FleetRollout\",\"metadata\":{\"name\":\"edge\"},\"spec\":{\"waves\":[{\"name\":\"canary\",\"selector\":{\"matchLabels\":{\"ring\":\"canary\"}},\"soak\":\"12h\"},{\"name\":\"rest\",\"maxConcurrent\":50,\"maxPrecaching\":200,\"maxFailures\":\"2%\"}],\"windows\":[{\"schedule\":\"0 1 * * *\",\"duration\":\"4h\",\"timeZone\":\"Europe/Berlin\"}]}},{\"apiVersion\":\"fleetwright.io/v1alpha1\",\"kind\":\"ContainerLogGathering\",\"metadata\":{\"name\":\"cluster\"},\"spec\":{\"interval\":\"2h\",\"containerLogs\":[{\"namespace\":\"kube-system\",\"podNameRegex\":\"coredns-.*\",\"messages\":[\"i/o timeout\",\"SERVFAIL\"]},{\"namespace\":\"kube-system\",\"podNameRegex\":\"^etcd-\",\"messages\":[\"slow fdatasync\",\"apply request took too long\"]},{\"namespace\":\"kube-system\",\"podNameRegex\":\"^kube-controller-manager-\",\"previous\":true,\"messages\":[\"(?i)leader ?election lost\"]}],\"obfuscation\":{\"networking\":true},\"limits\":{\"maxAge\":\"6h\",\"maxArchiveSize\":\"8Mi\"}}},{\"apiVersion\":\"fleetwright.io/v1alpha1\",\"kind\":\"EgeriaPlatform\",\"metadata\":{\"name\":\"catalog\"},\"spec\":{\"replicas\":1,\"servers\":[{\"configMapRef\":{\"name\":\"egeria-servers\"}}],\"logLevel\":\"WARN\",\"env\":[{\"name\":\"PLATFORM_NAME\",\"value\":\"catalog\"}],\"resources\":{\"requests\":{\"cpu\":\"500m\",\"memory\":\"2Gi\"},\"limits\":{\"memory\":\"2Gi\"}}}}]"
    capabilities: Seamless Upgrades
    categories: OpenShift Optional,Integration & Delivery,Logging & Tracing
    containerImage: fleetwright:0.3.0
    description: "A Kubernetes operator for the hub of a cluster fleet: cluster lifecycle, fleet events and log gathering"
    operatorframework.io/cluster-monitoring: "true"
    operatorframework.io/suggested-namespace: fleetwright-system
    operators.operatorframework.io/internal-objects: "[\"fleethistories.fleetwright.io\"]"
    features.operators.openshift.io/disconnected: "false"
    features.operators.openshift.io/fips-compliant: "false"
    features.operators.openshift.io/proxy-aware: "true"
    features.operators.openshift.io/tls-profiles: "false"
    features.operators.openshift.io/token-auth-aws: "false"
    features.operators.openshift.io/token-auth-azure: "false"
    features.operators.openshift.io/token-auth-gcp: "false"
    olm.skipRange: <0.3.0
spec:
  version: 0.3.0
  displayName: Fleetwright
  description: |
    Fleetwright runs on the hub of a cluster fleet. You apply a resource, and its status conditions say what is
    happening, what blocks it and what to do.

    - **ClusterLifecycle** builds, upgrades and destroys a cluster through HyperShift, Hive or SiteConfig, from layers of
      values kept in **LifecycleProfiles**. Only `state: absent` destroys a cluster: deleting the resource, or
      uninstalling the operator, leaves it running. A destructive change waits 30 minutes. When more than three clusters
      have one, each needs an approval from someone with the ClusterRole `fleetwright-approver`.
    - **FleetRollout** upgrades a fleet to the version in Git, through canaries, waves, soaks, approvals and windows.
    - **Sentinel** polls a HyperFleet API or watches Kubernetes objects, decides in CEL which are due, and publishes a
      CloudEvent for each to RabbitMQ, Kafka, Google Pub/Sub or HTTP.
    - **ContainerLogGathering** collects the log lines that match your rules or a remote rules document, and writes them
      to an archive, with obfuscation and upload if you ask.
    - **EgeriaPlatform** runs Egeria OMAG Server Platforms.

    ### Before you install

    A ClusterLifecycle whose engine is missing says so, and continues when it arrives. Outside OpenShift, this bundle needs
    the Prometheus operator's CRDs.

    The operator reads Secrets in every namespace, and creates namespaces and clusters. Treat the right to write a
    ClusterLifecycle, LifecycleProfile, FleetRollout or ContainerLogGathering as a cluster admin's.

    ### What takes a further step

    The files are in Fleetwright's repository and npm package. Apply one with `oc apply -f`.

    - **Alerts**, such as the one for a held destructive change: nothing scrapes the operator until you enable monitoring
      for user-defined projects, or tick cluster monitoring for its namespace as you install.
    - **Upgrading any but hosted clusters**, alone or in a FleetRollout: apply `deploy/upgrades-rights.yaml`.
    - **EgeriaPlatform**: apply `deploy/kustomize/components/egeria/rights.yaml`, and add `egeria` to
      `FLEETWRIGHT_CONTROLLERS`.
    - **Managed clusters' logs**: the same, with `fleet-log-access`.
    - **Project Syn's Clusters**: the same, with `syn`.
    - **Checked names in `fleetwright rollout history`**: apply `deploy/signed-decisions.yaml`.
    - **`install.manifests`**: apply `deploy/olm/manifests-rights.yaml`.

    ### Settings

    Every setting is a `FLEETWRIGHT_*` variable, set under `spec.config.env` of the Subscription. The cluster-wide proxy
    is honoured. `FLEETWRIGHT_CONTROLLERS` is `sentinel,cluster-lifecycle,fleet-rollout,log-gathering` unless you set it.
  keywords:
    - fleet
    - cluster lifecycle
    - hypershift
    - hive
    - siteconfig
    - hyperfleet
    - logs
  maturity: alpha
  minKubeVersion: 1.30.0
  provider:
    name: Fleetwright
  installModes:
    - type: OwnNamespace
      supported: false
    - type: SingleNamespace
      supported: false
    - type: MultiNamespace
      supported: false
    - type: AllNamespaces
      supported: true
  icon:
    - base64data: PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHZpZXdCb3g9IjAgMCA2NCA2NCI+PHJlY3Qgd2lkdGg9IjY0IiBoZWlnaHQ9IjY0IiByeD0iMTIiIGZpbGw9IiMxMjM1NWIiLz48cGF0aCBkPSJNMzAgMTB2MzBIMTR6TTM0IDE4bDE2IDIySDM0eiIgZmlsbD0iI2ZmZiIvPjxwYXRoIGQ9Ik0xMCA0NGg0NGwtNyAxMEgxN3oiIGZpbGw9IiM0Y2M5ZjAiLz48L3N2Zz4K
      mediatype: image/svg+xml
  relatedImages:
    - name: fleetwright
      image: fleetwright:0.3.0
    - name: post_install
      image: quay.io/openshift/origin-cli:4.20
    - name: egeria
      image: quay.io/odpi/egeria-platform:6.3
  customresourcedefinitions:
    owned:
      - name: sentinels.fleetwright.io
        version: v1alpha1
        kind: Sentinel
        displayName: Sentinel
        description: Polls a HyperFleet API or watches Kubernetes objects, and publishes a CloudEvent for each that is due.
        specDescriptors:
          - path: resourceType
            displayName: Resource Type
          - path: pollInterval
            displayName: Poll Interval
          - path: resourceSelector
            displayName: Resource Selector
          - path: api
            displayName: API
          - path: api.tokenSecretRef.name
            displayName: API Token Secret Name
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes:Secret
          - path: api.caSecretRef.name
            displayName: API CA Secret Name
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes:Secret
          - path: kubernetes
            displayName: Kubernetes
          - path: trigger
            displayName: Trigger
          - path: holdFor
            displayName: Hold For
          - path: group
            displayName: Group
          - path: messageDecision
            displayName: Message Decision
          - path: messageData
            displayName: Message Data
          - path: broker
            displayName: Broker
          - path: broker.rabbitmq.urlSecretRef.name
            displayName: RabbitMQ URL Secret Name
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes:Secret
          - path: broker.rabbitmq.caSecretRef.name
            displayName: RabbitMQ CA Secret Name
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes:Secret
          - path: broker.rabbitmq.certSecretRef.name
            displayName: RabbitMQ Cert Secret Name
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes:Secret
          - path: broker.rabbitmq.keySecretRef.name
            displayName: RabbitMQ Key Secret Name
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes:Secret
          - path: broker.kafka.tls.caSecretRef.name
            displayName: Kafka TLS CA Secret Name
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes:Secret
          - path: broker.kafka.tls.certSecretRef.name
            displayName: Kafka TLS Cert Secret Name
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes:Secret
          - path: broker.kafka.tls.keySecretRef.name
            displayName: Kafka TLS Key Secret Name
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes:Secret
          - path: broker.kafka.sasl.passwordSecretRef.name
            displayName: Kafka SASL Password Secret Name
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes:Secret
          - path: broker.googlePubSub.credentialsSecretRef.name
            displayName: Google Pub Sub Credentials Secret Name
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes:Secret
          - path: broker.http.urlSecretRef.name
            displayName: HTTP URL Secret Name
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes:Secret
          - path: broker.http.tokenSecretRef.name
            displayName: HTTP Token Secret Name
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes:Secret
          - path: broker.http.caSecretRef.name
            displayName: HTTP CA Secret Name
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes:Secret
          - path: allowPlainHTTP
            displayName: Allow Plain HTTP
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
          - path: dryRun
            displayName: Dry Run
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
          - path: suspend
            displayName: Suspend
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
        statusDescriptors:
          - path: conditions
            displayName: Conditions
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes.conditions
      - name: clusterlifecycles.fleetwright.io
        version: v1alpha1
        kind: ClusterLifecycle
        displayName: Cluster Lifecycle
        description: Builds, upgrades and destroys one OpenShift cluster through HyperShift, Hive or SiteConfig.
        specDescriptors:
          - path: state
            displayName: State
          - path: version
            displayName: Version
          - path: channel
            displayName: Channel
          - path: deletionProtection
            displayName: Deletion Protection
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
          - path: labels
            displayName: Labels
          - path: hibernation
            displayName: Hibernation
          - path: profiles
            displayName: Profiles
          - path: install
            displayName: Install
          - path: upgrade
            displayName: Upgrade
          - path: suspend
            displayName: Suspend
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
        statusDescriptors:
          - path: conditions
            displayName: Conditions
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes.conditions
          - path: engine
            displayName: Engine
          - path: version
            displayName: Version
          - path: desiredVersion
            displayName: Desired Version
          - path: apiURL
            displayName: API URL
          - path: consoleURL
            displayName: Console URL
            x-descriptors:
              - urn:alm:descriptor:org.w3:link
          - path: step
            displayName: Step
      - name: lifecycleprofiles.fleetwright.io
        version: v1alpha1
        kind: LifecycleProfile
        displayName: Lifecycle Profile
        description: A layer of values that many ClusterLifecycles can share.
        specDescriptors:
          - path: version
            displayName: Version
          - path: channel
            displayName: Channel
          - path: deletionProtection
            displayName: Deletion Protection
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
          - path: labels
            displayName: Labels
          - path: hibernation
            displayName: Hibernation
          - path: install
            displayName: Install
          - path: upgrade
            displayName: Upgrade
          - path: suspend
            displayName: Suspend
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
        statusDescriptors:
          - path: conditions
            displayName: Conditions
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes.conditions
      - name: fleetrollouts.fleetwright.io
        version: v1alpha1
        kind: FleetRollout
        displayName: Fleet Rollout
        description: Admits the upgrades of the ClusterLifecycles that name it, wave by wave.
        specDescriptors:
          - path: waves
            displayName: Waves
          - path: healthy
            displayName: Healthy
          - path: windows
            displayName: Windows
          - path: freezes
            displayName: Freezes
          - path: suspend
            displayName: Suspend
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
        statusDescriptors:
          - path: conditions
            displayName: Conditions
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes.conditions
          - path: members
            displayName: Members
          - path: due
            displayName: Due
          - path: current
            displayName: Current
          - path: upgrading
            displayName: Upgrading
          - path: waiting
            displayName: Waiting
          - path: failed
            displayName: Failed
          - path: held
            displayName: Held
          - path: offline
            displayName: Offline
          - path: suspended
            displayName: Suspended
          - path: skipped
            displayName: Skipped
          - path: installing
            displayName: Installing
          - path: precaching
            displayName: Precaching
          - path: precached
            displayName: Precached
          - path: wave
            displayName: Wave
          - path: nextWindow
            displayName: Next Window
      - name: containerloggatherings.fleetwright.io
        version: v1alpha1
        kind: ContainerLogGathering
        displayName: Container Log Gathering
        description: Gathers the lines that match a set of rules from the logs of the hub or of managed clusters into archives, on a schedule.
        specDescriptors:
          - path: interval
            displayName: Interval
          - path: containerLogs
            displayName: Container Logs
          - path: nodeLogs
            displayName: Node Logs
          - path: resources
            displayName: Resources
          - path: clusters
            displayName: Clusters
          - path: remoteConfiguration
            displayName: Remote Configuration
          - path: clusterVersion
            displayName: Cluster Version
          - path: alerts
            displayName: Alerts
          - path: proxy
            displayName: Proxy
          - path: obfuscation
            displayName: Obfuscation
          - path: limits
            displayName: Limits
          - path: upload
            displayName: Upload
          - path: retention
            displayName: Retention
          - path: suspend
            displayName: Suspend
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
        statusDescriptors:
          - path: conditions
            displayName: Conditions
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes.conditions
          - path: nextGatheringAt
            displayName: Next Gathering At
      - name: egeriaplatforms.fleetwright.io
        version: v1alpha1
        kind: EgeriaPlatform
        displayName: Egeria Platform
        description: Runs an Egeria OMAG Server Platform, with its servers configured from ConfigMaps and Secrets.
        specDescriptors:
          - path: suspend
            displayName: Suspend
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
          - path: replicas
            displayName: Replicas
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:podCount
          - path: image
            displayName: Image
          - path: utilImage
            displayName: Util Image
          - path: imagePullSecrets
            displayName: Image Pull Secrets
          - path: runAsUser
            displayName: Run As User
          - path: servers
            displayName: Servers
          - path: autostart
            displayName: Autostart
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
          - path: logLevel
            displayName: Log Level
          - path: libraries
            displayName: Libraries
          - path: env
            displayName: Env
          - path: credentials
            displayName: Credentials
          - path: usersSecretRef
            displayName: Users Secret
          - path: usersSecretRef.name
            displayName: Users Secret Name
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes:Secret
          - path: tlsSecretRef
            displayName: TLS Secret
          - path: tlsSecretRef.name
            displayName: TLS Secret Name
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes:Secret
          - path: probeUser
            displayName: Probe User
          - path: resources
            displayName: Resources
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:resourceRequirements
        statusDescriptors:
          - path: conditions
            displayName: Conditions
            x-descriptors:
              - urn:alm:descriptor:io.kubernetes.conditions
          - path: replicas
            displayName: Replicas
          - path: readyReplicas
            displayName: Ready Replicas
          - path: selector
            displayName: Selector
          - path: image
            displayName: Image
          - path: credentials
            displayName: Credentials
          - path: url
            displayName: URL
      - name: fleethistories.fleetwright.io
        version: v1alpha1
        kind: FleetHistory
        displayName: Fleet History
        description: One page of what `fleetwright rollout history` shows. Only the operator writes it.
  install:
    strategy: deployment
    spec:
      permissions:
        - serviceAccountName: fleetwright
          rules:
            - apiGroups:
                - coordination.k8s.io
              resources:
                - leases
              verbs:
                - get
                - create
                - update
      clusterPermissions:
        - serviceAccountName: fleetwright
          rules:
            - apiGroups:
                - ""
              resources:
                - events
              verbs:
                - create
            - apiGroups:
                - fleetwright.io
              resources:
                - containerloggatherings
                - fleetrollouts
                - lifecycleprofiles
                - sentinels
              verbs:
                - get
                - list
                - watch
            - apiGroups:
                - fleetwright.io
              resources:
                - clusterlifecycles/status
                - containerloggatherings/status
                - fleetrollouts/status
                - lifecycleprofiles/status
                - sentinels/status
              verbs:
                - patch
            - apiGroups:
                - ""
              resources:
                - configmaps
                - namespaces
                - secrets
              verbs:
                - create
                - delete
                - get
                - list
                - patch
                - watch
            - apiGroups:
                - ""
              resources:
                - serviceaccounts/token
              verbs:
                - create
              resourceNames:
                - fleet-reader
            - apiGroups:
                - fleetwright.io
              resources:
                - clusterlifecycles
              verbs:
                - get
                - list
                - patch
                - watch
            - apiGroups:
                - metal3.io
              resources:
                - baremetalhosts
              verbs:
                - get
                - list
                - watch
            - apiGroups:
                - hive.openshift.io
              resources:
                - clusterdeployments
                - clusterimagesets
                - machinepools
              verbs:
                - create
                - delete
                - get
                - list
                - patch
                - watch
            - apiGroups:
                - hive.openshift.io
              resources:
                - clusterdeprovisions
              verbs:
                - get
                - list
                - watch
            - apiGroups:
                - siteconfig.open-cluster-management.io
              resources:
                - clusterinstances
              verbs:
                - create
                - delete
                - get
                - list
                - patch
                - watch
            - apiGroups:
                - rbac.authorization.k8s.io
              resources:
                - clusterroles
              verbs:
                - get
                - list
                - watch
            - apiGroups:
                - hypershift.openshift.io
              resources:
                - hostedclusters
                - nodepools
              verbs:
                - create
                - delete
                - get
                - list
                - patch
                - watch
            - apiGroups:
                - batch
              resources:
                - jobs
              verbs:
                - create
                - delete
                - get
                - list
                - patch
                - watch
            - apiGroups:
                - agent.open-cluster-management.io
              resources:
                - klusterletaddonconfigs
              verbs:
                - create
                - delete
                - get
                - list
                - patch
                - watch
            - apiGroups:
                - cluster.x-k8s.io
              resources:
                - machines
              verbs:
                - get
                - list
                - watch
            - apiGroups:
                - cluster.open-cluster-management.io
              resources:
                - managedclusters
              verbs:
                - create
                - delete
                - get
                - list
                - patch
                - watch
            - apiGroups:
                - fleetwright.io
              resources:
                - fleethistories
              verbs:
                - create
                - delete
                - get
                - list
                - update
                - watch
            - apiGroups:
                - register.open-cluster-management.io
              resources:
                - managedclusters/accept
              verbs:
                - update
            - apiGroups:
                - cluster.open-cluster-management.io
              resources:
                - managedclustersets/join
              verbs:
                - create
            - apiGroups:
                - ""
              resources:
                - pods
              verbs:
                - list
            - apiGroups:
                - ""
              resources:
                - pods/log
              verbs:
                - get
            - apiGroups:
                - config.openshift.io
              resources:
                - clusterversions
              verbs:
                - get
              resourceNames:
                - version
            - apiGroups:
                - config.openshift.io
              resources:
                - dnses
              verbs:
                - get
              resourceNames:
                - cluster
            - apiGroups:
                - image.openshift.io
              resources:
                - imagestreams
              verbs:
                - list
            - apiGroups:
                - apiserver.openshift.io
              resources:
                - apirequestcounts
              verbs:
                - get
      deployments:
        - name: fleetwright
          label:
            app.kubernetes.io/name: fleetwright
          spec:
            replicas: 2
            selector:
              matchLabels:
                app.kubernetes.io/name: fleetwright
                app.kubernetes.io/instance: fleetwright
            template:
              metadata:
                labels:
                  app.kubernetes.io/name: fleetwright
                  app.kubernetes.io/instance: fleetwright
              spec:
                serviceAccountName: fleetwright
                enableServiceLinks: false
                securityContext:
                  runAsNonRoot: true
                  seccompProfile:
                    type: RuntimeDefault
                topologySpreadConstraints:
                  - maxSkew: 1
                    topologyKey: kubernetes.io/hostname
                    whenUnsatisfiable: ScheduleAnyway
                    labelSelector:
                      matchLabels:
                        app.kubernetes.io/name: fleetwright
                        app.kubernetes.io/instance: fleetwright
                containers:
                  - name: fleetwright
                    image: fleetwright:0.3.0
                    imagePullPolicy: IfNotPresent
                    args:
                      - run
                    env:
                      - name: FLEETWRIGHT_CONTROLLERS
                        value: sentinel,cluster-lifecycle,fleet-rollout,log-gathering
                      - name: RELATED_IMAGE_POST_INSTALL
                        value: quay.io/openshift/origin-cli:4.20
                      - name: RELATED_IMAGE_EGERIA
                        value: quay.io/odpi/egeria-platform:6.3
                      - name: FLEETWRIGHT_ARCHIVE_DIR
                        value: /var/lib/fleetwright/archives
                    ports:
                      - name: health
                        containerPort: 8080
                      - name: metrics
                        containerPort: 9090
                    startupProbe:
                      httpGet:
                        path: /healthz
                        port: health
                      periodSeconds: 1
                      failureThreshold: 60
                    livenessProbe:
                      httpGet:
                        path: /healthz
                        port: health
                      periodSeconds: 20
                      timeoutSeconds: 10
                    readinessProbe:
                      httpGet:
                        path: /readyz
                        port: health
                      periodSeconds: 5
                      timeoutSeconds: 5
                    resources:
                      requests:
                        cpu: 100m
                        memory: 192Mi
                      limits:
                        memory: 1Gi
                    securityContext:
                      allowPrivilegeEscalation: false
                      readOnlyRootFilesystem: true
                      capabilities:
                        drop:
                          - ALL
                    terminationMessagePolicy: FallbackToLogsOnError
                    volumeMounts:
                      - name: archives
                        mountPath: /var/lib/fleetwright/archives
                      - name: tmp
                        mountPath: /tmp
                volumes:
                  - name: archives
                    emptyDir:
                      sizeLimit: 2Gi
                  - name: tmp
                    emptyDir:
                      sizeLimit: 256Mi
