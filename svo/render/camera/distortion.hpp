#pragma once

#include <glm/vec2.hpp>

#include "svo/util/host_device.hpp"

namespace voxstage {

/// OpenCV's model of a lens (Brown and Conrady). Points lie in the plane at distance 1.
template <class Real>
struct Distortion {
    using Point = glm::vec<2, Real>;

    Real k1, k2, p1, p2, k3;
    int steps;  // Of undistort(). 0 for a lens that does not distort.

    /// Where a point is seen, and the derivatives of that, which are symmetric.
    struct Image {
        Point point;
        Real xx, xy, yy;

        SVO_HOST_DEVICE Real determinant() const { return xx * yy - xy * xy; }
    };

    SVO_HOST_DEVICE Image distort(Point p) const {
        const Real r2 = p.x * p.x + p.y * p.y;
        const Real radial = 1 + r2 * (k1 + r2 * (k2 + r2 * k3));
        const Real slope = 2 * (k1 + r2 * (2 * k2 + r2 * 3 * k3));
        return {{p.x * radial + 2 * p1 * p.x * p.y + p2 * (r2 + 2 * p.x * p.x),
                 p.y * radial + 2 * p2 * p.x * p.y + p1 * (r2 + 2 * p.y * p.y)},
                radial + slope * p.x * p.x + 2 * p1 * p.y + 6 * p2 * p.x,
                slope * p.x * p.y + 2 * p1 * p.x + 2 * p2 * p.y,
                radial + slope * p.y * p.y + 6 * p1 * p.y + 2 * p2 * p.x};
    }

    /// By Newton's method.
    SVO_HOST_DEVICE Point undistort(Point seen) const {
        Point p = seen;
        for (int step = 0; step < steps; ++step) {
            const Image image = distort(p);
            const Point miss = (image.point - seen) / image.determinant();
            p -= Point(image.yy * miss.x - image.xy * miss.y, image.xx * miss.y - image.xy * miss.x);
        }
        return p;
    }
};

}  // namespace voxstage
