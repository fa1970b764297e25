# HyperShift on Agent: the workers are hosts from an inventory on the hub.
apiVersion: fleetwright.io/v1alpha1
kind: ClusterLifecycle
metadata:
  name: lab
spec:
  version: 4.20.8
  channel: stable-4.20
  install:
    platform: Agent
    agentNamespace: hardware-inventory
    credential: { namespace: hcp-credentials, name: inventory }
    baseDomain: dc1.example.com
    services:
      APIServer: { loadBalancer: { hostname: api.lab.dc1.example.com } }
    nodePools:
      workers: { replicas: 2 }
