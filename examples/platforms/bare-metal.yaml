# SiteConfig on bare metal: a single node, by the assisted installer. The Secret bmc has a username and a password.
apiVersion: fleetwright.io/v1alpha1
kind: ClusterLifecycle
metadata:
  name: edge-17
spec:
  version: 4.20.8
  install:
    engine: siteconfig
    credential: { namespace: bm-credentials, name: inventory }
    baseDomain: edge.example.com
    siteconfig:
      bmcCredential: { namespace: bm-credentials, name: bmc }
      clusterInstance:
        clusterType: SNO
        machineNetwork: [{ cidr: 10.20.30.0/24 }]
      nodes:
        edge-17.edge.example.com:
          bmcAddress: redfish-virtualmedia://10.20.0.11/redfish/v1/Systems/1
          bootMACAddress: '00:11:22:33:44:55'
