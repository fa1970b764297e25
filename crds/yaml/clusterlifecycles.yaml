# Made by `npm run generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterlifecycles.fleetwright.io
  labels:
    app.kubernetes.io/name: fleetwright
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
